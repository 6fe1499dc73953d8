#include "worker/collector/locks.hpp"

namespace visor {
namespace {

// Taking a free lock is far quicker. A longer wait counts even if no marked holder caused it.
constexpr Time least_unexplained_wait = 20'000;

}  // namespace

Locks::Place Locks::find(std::uint64_t lock, TrackId track, bool obtained) {
    for (auto at = open_.end(); at != open_.begin();) {
        const LockUse& use = (--at)->use;
        if (use.lock == lock && use.obtained == obtained && (use.track == track || track == TrackId::none)) return at;
    }
    return open_.end();
}

Locks::Open& Locks::begin(const LockEvent& event, const Origin& origin) {
    if (open_.size() == max_open) {
        reports_.report(Fault::too_many_open, SiteId::none, origin.track, origin.time, open_.front().use.zone);
        cut_all(origin.time);
    }
    LockUse& use = open_.emplace_back().use;
    use.start = use.acquired = origin.time;
    use.lock = event.lock;
    use.site = event.site;
    use.track = origin.track;
    use.zone = origin.zone;
    use.shared = event.shared != 0;
    return open_.back();
}

Time Locks::add(const LockEvent& event, const Origin& origin, bool paused) {
    using Kind = LockEvent::Kind;
    if (event.kind == Kind::acquired) return acquire(event, origin, paused);
    if (event.kind == Kind::releasing) {
        release(event, origin);
        return 0;
    }
    Time waited = 0;
    if (const auto waiter = find(event.lock, origin.track, false); waiter != open_.end()) {
        end_wait(*waiter, origin.time);
        if (event.kind == Kind::gave_up) waited = waiter->use.acquired - waiter->use.start;
        emit(waiter, origin.time, event.kind == Kind::gave_up ? ZoneState::whole : ZoneState::cut);
    }
    if (event.kind == Kind::waiting) {
        begin(event, origin);
        ++waiters_;
    }
    return waited;
}

Time Locks::acquire(const LockEvent& event, const Origin& origin, bool paused) {
    const auto held = find(event.lock, origin.track, true);
    const auto waiter = waiters_ > 0 ? find(event.lock, origin.track, false) : open_.end();
    if (waiter != open_.end()) {
        end_wait(*waiter, origin.time);
        if (held == open_.end() || waiter->use.contended) {
            waiter->use.obtained = true;
            return waiter->use.acquired - waiter->use.start;
        }
    }
    if (held != open_.end()) {
        ++held->recursions;
        if (waiter != open_.end()) open_.erase(waiter);
    } else if (!paused) {
        begin(event, origin).use.obtained = true;
    }
    return 0;
}

void Locks::release(const LockEvent& event, const Origin& origin) {
    auto holder = find(event.lock, origin.track, true);
    // As a semaphore or a spin lock may be.
    if (holder == open_.end()) holder = find(event.lock, TrackId::none, true);
    if (holder == open_.end())
        return reports_.report(Fault::stray_release, SiteId::none, origin.track, origin.time, origin.zone);
    if (holder->recursions > 0) {
        --holder->recursions;
        return;
    }
    for (auto other = open_.begin(); waiters_ > 0 && other != open_.end(); ++other) {
        blame(*other, *holder, origin.time);
    }
    emit(holder, origin.time, ZoneState::whole);
}

// Does nothing unless `holder` has been in the way of `waiter`, until `time`.
void Locks::blame(Open& waiter, Open& holder, Time time) {
    LockUse& wait = waiter.use;
    LockUse& hold = holder.use;
    if (wait.lock != hold.lock || wait.obtained || !hold.obtained || wait.track == hold.track) return;
    if (wait.shared && hold.shared) return;
    wait.contended = hold.contended = true;
    const Time length = time - std::max(wait.start, hold.acquired);
    if (length <= waiter.blocked_for) return;
    waiter.blocked_for = length;
    wait.blocker = hold.track;
    wait.blocker_zone = hold.zone;
}

void Locks::end_wait(Open& waiter, Time time) {
    --waiters_;
    for (Open& other : open_) {
        blame(waiter, other, time);
    }
    LockUse& use = waiter.use;
    use.acquired = std::max(time, use.start);
    use.contended = use.contended || use.acquired - use.start >= least_unexplained_wait;
    if (!use.contended) use.start = use.acquired;
}

void Locks::emit(Place place, Time time, ZoneState state) {
    LockUse& use = place->use;
    use.end = std::max(time, use.acquired);
    if (!use.obtained) use.acquired = use.end;
    use.state = state;
    builder_.add(use.contended ? contended_locks : quiet_locks, use);
    open_.erase(place);
}

void Locks::cut_all(Time time) {
    reports_.doubt_pairs();
    while (!open_.empty()) {
        emit(open_.end() - 1, time, ZoneState::cut);
    }
    waiters_ = 0;
}

std::vector<LockUse> Locks::open(Time now) const {
    std::vector<Open> all = open_;
    for (Open& waiter : all) {
        if (waiter.use.obtained) continue;
        waiter.use.acquired = now;
        waiter.use.contended = true;
        for (Open& holder : all) {
            blame(waiter, holder, now);
        }
    }
    std::vector<LockUse> uses;
    for (Open& each : all) {
        each.use.end = now;
        each.use.state = ZoneState::open;
        uses.push_back(each.use);
    }
    return uses;
}

}  // namespace visor
