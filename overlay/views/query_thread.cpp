#include "overlay/views/query_thread.hpp"

#include <algorithm>
#include <utility>

#include "client/instrumentation.hpp"
#include "client/log.hpp"

namespace visor {

QueryThread::~QueryThread() {
    if (!thread_.joinable()) return;
    {
        const std::lock_guard lock(mutex_);
        quitting_ = true;
        stop_running_.request_stop();
    }
    changed_.notify_all();
    thread_.join();
}

QueryThread::Batch::~Batch() {
    thread_.in_batch_ = false;
    if (std::exchange(thread_.owes_waking_, false)) thread_.changed_.notify_all();
}

void QueryThread::post(const void* owner, Job job, Overtaken overtaken, Time interval) {
    if (!thread_.joinable()) thread_ = std::thread([this] { guarded([this] { run(); }); });
    Waiting posted{owner, std::move(job)};
    if (interval > 0) posted.next_by = std::chrono::steady_clock::now() + std::chrono::nanoseconds(interval * 5 / 4);
    {
        const std::lock_guard lock(mutex_);
        if (interval == 0 || wakes_at_ > posted.next_by) owes_waking_ = true;
        if (running_ == owner && overtaken == Overtaken::cancelled) stop_running_.request_stop();
        const auto older = std::ranges::find(waiting_, owner, &Waiting::owner);
        if (older == waiting_.end()) {
            waiting_.push_back(std::move(posted));
        } else {
            std::swap(*older, posted);
        }
    }
    if (!in_batch_ && std::exchange(owes_waking_, false)) changed_.notify_all();
}

void QueryThread::discard(std::shared_ptr<const void> garbage) {
    if (!thread_.joinable()) return;
    const std::lock_guard lock(mutex_);
    garbage_.push_back(std::move(garbage));
}

void QueryThread::rest() {
    if (!thread_.joinable()) return;
    const auto cancelled = std::make_shared<std::deque<Waiting>>();
    {
        const std::lock_guard lock(mutex_);
        cancelled->swap(waiting_);
        garbage_.push_back(cancelled);
        stop_running_.request_stop();
        resting_ = true;
    }
    changed_.notify_all();
}

void QueryThread::wait_until_idle() {
    changed_.notify_all();
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return is_idle(); });
}

bool QueryThread::is_idle_within(Time limit) {
    std::unique_lock lock(mutex_);
    return is_idle() ||
           (limit > 0 && changed_.wait_for(lock, std::chrono::nanoseconds(limit), [this] { return is_idle(); }));
}

std::string QueryThread::take_failure() {
    const std::lock_guard lock(mutex_);
    return std::exchange(failure_is_new_, false) ? last_failure_ : std::string();
}

// A live view would repeat the same failure many times a second.
void QueryThread::report(const std::string& failure) {
    {
        const std::lock_guard lock(mutex_);
        if (failure == last_failure_) return;
        last_failure_ = failure;
        failure_is_new_ = true;
    }
    log_line(failure);
}

void QueryThread::wait_for_work(std::unique_lock<std::mutex>& lock) {
    const auto has_work = [this] { return quitting_ || resting_ || !waiting_.empty(); };
    if (has_work()) return;
    if (wakes_at_ != never) changed_.wait_until(lock, wakes_at_, has_work);
    wakes_at_ = never;
    changed_.wait(lock, has_work);
}

void QueryThread::run() {
    become_own_thread("visor queries");
    std::optional<LaneCache> lanes;
    std::unique_lock lock(mutex_);
    while (true) {
        wait_for_work(lock);
        if (quitting_) return;
        Waiting next;
        if (!waiting_.empty()) {
            next = std::move(waiting_.front());
            waiting_.pop_front();
            wakes_at_ = std::min(wakes_at_, next.next_by);
        }
        auto garbage = std::exchange(garbage_, {});
        const bool rests = std::exchange(resting_, false);
        stop_running_ = {};
        const std::stop_token stop = stop_running_.get_token();
        running_ = next.owner;
        busy_ = true;
        lock.unlock();

        garbage.clear();
        if (rests) lanes.reset();
        if (next.job) {
            try {
                if (!lanes) lanes.emplace(source_->cache_bytes());
                next.job({*source_, *lanes, stop});
            } catch (const std::exception& error) {
                report(std::string("a query for the overlay failed: ") + error.what());
            }
            next.job = nullptr;
            jobs_done_.fetch_add(1, std::memory_order_release);
        }

        lock.lock();
        running_ = nullptr;
        busy_ = false;
        changed_.notify_all();
        if (!on_done_) continue;
        lock.unlock();
        on_done_();
        lock.lock();
    }
}

}  // namespace visor
