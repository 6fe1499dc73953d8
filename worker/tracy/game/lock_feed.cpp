#include "worker/tracy/game/lock_feed.hpp"

#include <utility>

namespace visor::tracy_wire {
namespace {

constexpr std::size_t max_pending_uses = std::size_t{1} << 16;
constexpr std::size_t max_known_locks = std::size_t{1} << 14;
constexpr std::size_t max_threads_of_lock = 64;

}  // namespace

void LockFeed::add(const LockUse& use) {
    // Tracy has no event for giving up.
    if (use.state != ZoneState::whole || !use.obtained) return;
    if (use.shared) shared_sites_.insert(use.site);
    pending_.push({use.start, Pending::Step::wait, ++use_count_, use});
    while (pending_.size() > max_pending_uses) {
        take_next();
    }
}

void LockFeed::flush(Time time) {
    while (!pending_.empty() && pending_.top().time <= time) {
        take_next();
    }
}

// A lock that the viewer's entry cannot describe any longer goes on as a new one.
std::shared_ptr<LockFeed::Lock> LockFeed::lock_for(const LockUse& use, std::uint32_t thread) {
    if (locks_.size() == max_known_locks) locks_.clear();
    std::shared_ptr<Lock>& lock = locks_[{use.lock, use.site}];
    const auto has_thread = [&] { return std::ranges::count(lock->threads, thread) > 0; };
    if (!lock || (use.shared && !lock->is_shared) || (!has_thread() && lock->threads.size() == max_threads_of_lock)) {
        lock = std::make_shared<Lock>(Lock{++lock_count_, shared_sites_.contains(use.site), use.start});
        out_.put({.kind = Kind::lock_announce,
                  .time = use.start,
                  .key = out_.location(use.site),
                  .id = lock->id,
                  .mode = lock->is_shared ? 1U : 0U});
        out_.writer.stage(out_.snapshot().site(use.site).name);
        out_.put({.kind = Kind::lock_name, .id = lock->id});
    }
    if (!has_thread()) lock->threads.push_back(thread);
    return lock;
}

void LockFeed::take_next() {
    using Step = Pending::Step;
    Pending next = pending_.top();
    pending_.pop();
    const LockUse& use = next.use;
    const std::uint32_t thread = out_.thread(use.track);
    if (next.step == Step::wait) next.lock = lock_for(use, thread);
    Lock& lock = *next.lock;
    const auto put = [&](Kind kind, bool is_shared) {
        lock.last = std::max(lock.last, next.time);
        out_.put(
            {.kind = kind, .traits = is_shared ? shared : Trait{}, .time = lock.last, .thread = thread, .id = lock.id});
    };
    if (next.step == Step::wait) {
        if (std::ranges::count(lock.busy_threads, thread) > 0) return;
        lock.busy_threads.push_back(thread);
        put(Kind::lock_wait, use.shared);
        pending_.push({use.acquired, Step::obtain, next.number, use, next.lock});
    } else if (next.step == Step::obtain) {
        // A semaphore has several holders, and Tracy's lock has one.
        if (!use.shared && std::exchange(lock.holder, next.number) != 0) put(Kind::lock_release, false);
        put(Kind::lock_obtain, use.shared);
        pending_.push({use.end, Step::release, next.number, use, next.lock});
    } else {
        std::erase(lock.busy_threads, thread);
        if (use.shared || lock.holder == next.number) put(Kind::lock_release, use.shared);
        if (lock.holder == next.number) lock.holder = 0;
    }
}

}  // namespace visor::tracy_wire
