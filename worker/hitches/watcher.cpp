#include "worker/hitches/watcher.hpp"

#include <utility>

#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/platform.hpp"

namespace visor {

Watcher::Watcher(std::optional<Time> hitch_limit) : finder_(hitch_limit), thread_([this] { run(); }) {}

Watcher::~Watcher() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

std::shared_ptr<const GameStatistics> Watcher::statistics() {
    statistics_wanted_ = true;
    const std::lock_guard lock(mutex_);
    return statistics_;
}

void Watcher::start(SnapshotPtr snapshot, std::vector<Time> requests, bool hurried) {
    started_ = true;
    {
        const std::lock_guard lock(mutex_);
        round_ = {std::move(snapshot), std::move(requests), hurried};
    }
    changed_.notify_all();
}

std::optional<Watcher::Result> Watcher::take(bool wait) {
    if (!started_) return std::nullopt;
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return result_ || !wait; });
    started_ = !result_;
    return std::exchange(result_, std::nullopt);
}

void Watcher::run() {
    become_own_thread("visor hitches");
    for (;;) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return stopping_ || round_; });
        std::optional<Round> round = std::exchange(round_, std::nullopt);
        if (!round) return;
        lock.unlock();
        Result result = guarded([&] { return examine(std::move(*round)); });
        lock.lock();
        result_ = std::move(result);
        changed_.notify_all();
    }
}

Watcher::Result Watcher::examine(Round round) {
    const Time before = thread_cpu_ns();
    const SnapshotPtr snapshot = std::move(round.snapshot);
    for (const Time time : round.requests) {
        finder_.request(time);
    }
    Result result{finder_.examine(*snapshot, round.hurried)};
    if (statistics_wanted_) {
        auto made = std::make_shared<const GameStatistics>(game_statistics(*snapshot, finder_.count()));
        const std::lock_guard lock(mutex_);
        statistics_.swap(made);
    }
    result.cpu = thread_cpu_ns() - before;
    return result;
}

}  // namespace visor
