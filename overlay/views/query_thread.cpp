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

void QueryThread::post(const void* owner, Job job, Overtaken overtaken) {
    if (!thread_.joinable()) thread_ = std::thread([this] { guarded([this] { run(); }); });
    {
        const std::lock_guard lock(mutex_);
        if (running_ == owner && overtaken == Overtaken::cancelled) stop_running_.request_stop();
        const auto older = std::ranges::find(waiting_, owner, &Waiting::owner);
        if (older == waiting_.end()) {
            waiting_.push_back({owner, std::move(job)});
        } else {
            older->job.swap(job);
        }
    }
    changed_.notify_all();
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

void QueryThread::run() {
    become_own_thread("visor queries");
    std::optional<LaneCache> lanes;
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return quitting_ || resting_ || !waiting_.empty(); });
        if (quitting_) return;
        Waiting next;
        if (!waiting_.empty()) {
            next = std::move(waiting_.front());
            waiting_.pop_front();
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
