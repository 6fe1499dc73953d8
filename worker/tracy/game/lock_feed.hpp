// The uses of locks, for a Tracy viewer, which needs each lock's events in order of time.
#pragma once

#include <queue>
#include <set>

#include "worker/model/activity.hpp"
#include "worker/tracy/game/outlet.hpp"

namespace visor::tracy_wire {

class LockFeed {
public:
    explicit LockFeed(Outlet& out) : out_(out) {}

    void add(const LockUse& use);
    // All uses that end by `time` have been added. One that began before what has gone out is shortened.
    void flush(Time time);

private:
    // As the viewer knows it.
    struct Lock {
        std::uint32_t id = 0;
        bool is_shared = false;
        Time last = 0;
        std::uint64_t holder = 0;  // the number of a use
        std::vector<std::uint32_t> threads;
        std::vector<std::uint32_t> busy_threads;
    };
    struct Pending {
        enum class Step : std::uint8_t { release, obtain, wait };  // in their order at one instant

        Time time = 0;
        Step step{};
        std::uint64_t number = 0;
        LockUse use;
        std::shared_ptr<Lock> lock;

        bool operator<(const Pending& other) const {
            return std::tie(time, step, number) > std::tie(other.time, other.step, other.number);
        }
    };

    std::shared_ptr<Lock> lock_for(const LockUse& use, std::uint32_t thread);
    void take_next();

    Outlet& out_;
    std::priority_queue<Pending> pending_;
    std::map<std::pair<std::uint64_t, SiteId>, std::shared_ptr<Lock>> locks_;
    std::set<SiteId> shared_sites_;
    std::uint64_t use_count_ = 0;
    std::uint32_t lock_count_ = 0;
};

}  // namespace visor::tracy_wire
