// The thread that looks at a running recording for the collector: it finds hitches, and keeps the
// statistics that the game reads. An explanation can take longer than the collector may be away.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "worker/hitches/hitch_finder.hpp"
#include "worker/queries/game_statistics.hpp"

namespace visor {

class Watcher {
public:
    explicit Watcher(std::optional<Time> hitch_limit);
    ~Watcher();
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;

    // Any thread. Null until a round after the first call.
    std::shared_ptr<const GameStatistics> statistics();
    bool makes_statistics() const { return statistics_wanted_; }

    // ---- For the collector's thread ----

    // Begins a round, whose result must be taken before the next.
    void start(SnapshotPtr snapshot, std::vector<Time> requests, bool hurried);
    bool is_started() const { return started_; }

    struct Result {
        std::vector<Finding> findings;
        Time cpu = 0;  // what the round took
    };
    // Null if the round is not done, unless `wait` is set.
    std::optional<Result> take(bool wait);

private:
    struct Round {
        SnapshotPtr snapshot;
        std::vector<Time> requests;
        bool hurried = false;
    };

    void run();
    Result examine(Round round);

    HitchFinder finder_;
    bool started_ = false;
    std::atomic<bool> statistics_wanted_{false};

    std::mutex mutex_;  // never held during a round
    std::condition_variable changed_;
    std::optional<Round> round_;
    std::optional<Result> result_;
    std::shared_ptr<const GameStatistics> statistics_;
    bool stopping_ = false;

    std::thread thread_;
};

}  // namespace visor
