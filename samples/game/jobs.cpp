#include "samples/game/jobs.hpp"

namespace sample {

Jobs::Jobs(int worker_count) {
    for (int number = 1; number <= worker_count; ++number) {
        workers_.emplace_back([this, number] { serve(number); });
    }
}

Jobs::~Jobs() {
    {
        const Lock lock(mutex_);
        is_closing_ = true;
    }
    queued_.notify_all();
}

void Jobs::add(std::string name, std::function<void()> work) {
    {
        const Lock lock(mutex_);
        frame_queue_.push_back({++last_id_, std::move(name), std::move(work)});
        VISOR_FLOW_SUBMIT("Frame work", last_id_, &frame_queue_);
        ++unfinished_;
    }
    queued_.notify_one();
}

void Jobs::add_background(std::string name, std::function<void()> work) {
    {
        const Lock lock(mutex_);
        background_queue_.push_back({++last_id_, std::move(name), std::move(work)});
        VISOR_FLOW_SUBMIT("Background work", last_id_, 0);
    }
    queued_.notify_one();
}

void Jobs::serve([[maybe_unused]] int number) {
    VISOR_THREAD_NAME(("Worker " + std::to_string(number)).c_str());
    const auto has_work = [this] { return !frame_queue_.empty() || !background_queue_.empty(); };
    for (Lock lock(mutex_);;) {
        queued_.wait(lock, [&] { return has_work() || is_closing_; });
        if (!has_work()) return;
        run_one(frame_queue_.empty() ? background_queue_ : frame_queue_, lock, false);
    }
}

void Jobs::Job::run() const {
    VISOR_FLOW(id);
    VISOR_ZONE_DYNAMIC(zone, name);
    work();
}

void Jobs::wait() {
    VISOR_WAIT("Wait for jobs");
    VISOR_FLOW_AWAIT_GROUP(&frame_queue_);
    Lock lock(mutex_);
    finished_.wait(lock, [this] { return unfinished_ == 0; });
}

void Jobs::finish() {
    for (Lock lock(mutex_); !frame_queue_.empty();) {
        run_one(frame_queue_, lock, true);
    }
    wait();
}

void Jobs::run_one(std::deque<Job>& queue, Lock& lock, bool newest) {
    const Job job = std::move(newest ? queue.back() : queue.front());
    newest ? queue.pop_back() : queue.pop_front();
    lock.unlock();
    job.run();
    lock.lock();
    if (&queue == &frame_queue_ && --unfinished_ == 0) finished_.notify_one();
}

}  // namespace sample
