#include "samples/game/jobs.hpp"

#include <visor/visor.hpp>

namespace sample {

Jobs::Jobs(int worker_count) {
    for (int number = 1; number <= worker_count; ++number) {
        workers_.emplace_back([this, number](const std::stop_token& stop) { serve(stop, number); });
    }
}

void Jobs::add(std::string name, std::function<void()> work) {
    {
        const std::lock_guard lock(mutex_);
        queue_.push_back({std::move(name), std::move(work)});
        ++unfinished_;
    }
    queued_.notify_one();
}

void Jobs::serve(const std::stop_token& stop, [[maybe_unused]] int number) {
    VISOR_THREAD_NAME(("Worker " + std::to_string(number)).c_str());
    std::unique_lock lock(mutex_);
    while (queued_.wait(lock, stop, [this] { return !queue_.empty(); })) {
        run_queued(lock);
    }
}

void Jobs::Job::run() const {
    VISOR_ZONE_DYNAMIC(zone, name);
    work();
}

void Jobs::finish() {
    std::unique_lock lock(mutex_);
    run_queued(lock);
    VISOR_WAIT("Wait for jobs");
    finished_.wait(lock, [this] { return unfinished_ == 0; });
}

void Jobs::run_queued(std::unique_lock<std::mutex>& lock) {
    while (!queue_.empty()) {
        const Job job = std::move(queue_.front());
        queue_.pop_front();
        lock.unlock();
        job.run();
        lock.lock();
        if (--unfinished_ == 0) finished_.notify_one();
    }
}

}  // namespace sample
