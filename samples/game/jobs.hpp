// A small job system: one thread queues work, and helps the workers with it while it waits.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace sample {

class Jobs {
public:
    explicit Jobs(int worker_count);

    void add(std::string name, std::function<void()> work);
    // Returns when every job has run.
    void finish();

private:
    struct Job {
        std::string name;
        std::function<void()> work;

        void run() const;
    };

    void serve(const std::stop_token& stop, int number);
    void run_queued(std::unique_lock<std::mutex>& lock);

    std::mutex mutex_;
    std::condition_variable_any queued_;
    std::condition_variable finished_;
    std::deque<Job> queue_;
    int unfinished_ = 0;
    std::vector<std::jthread> workers_;  // last, so that they stop before the rest goes
};

}  // namespace sample
