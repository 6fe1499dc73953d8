// A small job system: one thread queues work for the frame and waits for it. Workers that have
// none of that do background work, which nobody waits for.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <visor/visor.hpp>

namespace sample {

class Jobs {
public:
    explicit Jobs(int worker_count);
    // Waits for the jobs that are queued.
    ~Jobs();

    void add(std::string name, std::function<void()> work);
    void add_background(std::string name, std::function<void()> work);
    // Returns when all the frame's jobs have run.
    void wait();
    // The same, but first helps with the newest, while the workers start on the oldest.
    void finish();

private:
    using Lock = std::unique_lock<VISOR_LOCKABLE_TYPE(std::mutex)>;

    struct Job {
        std::uint64_t id;
        std::string name;
        std::function<void()> work;

        void run() const;
    };

    void serve(int number);
    void run_one(std::deque<Job>& queue, Lock& lock, bool newest);

    VISOR_LOCKABLE(std::mutex, mutex_, "Job queue");
    std::condition_variable_any queued_;
    std::condition_variable_any finished_;
    std::deque<Job> frame_queue_;
    std::deque<Job> background_queue_;
    std::uint64_t last_id_ = 0;
    int unfinished_ = 0;                 // of the frame's
    bool is_closing_ = false;            // not a std::stop_token: with GCC 12's library, a wait on one can hang
    std::vector<std::jthread> workers_;  // last, so that they stop before the rest goes
};

}  // namespace sample
