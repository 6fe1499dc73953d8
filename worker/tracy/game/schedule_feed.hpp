// Samples and the threads' spans, for a Tracy viewer, which needs the switches of each core to agree with each other.
#pragma once

#include "worker/tracy/game/outlet.hpp"

namespace visor::tracy_wire {

class ScheduleFeed {
public:
    explicit ScheduleFeed(Outlet& out) : out_(out) {}

    // Of samples, wait stacks or spans.
    void add(const Block& block);
    // All spans that begin by `time` have been added.
    void flush(Time time);

private:
    struct Change {
        std::uint32_t thread = 0;
        ThreadSpan span;
    };

    void apply(const Change& change);
    void vacate(std::size_t core, bool is_runnable);

    Outlet& out_;
    std::vector<Change> pending_;
    std::array<std::uint32_t, 256> running_{};  // on each core
    Time last_ = 0;
};

}  // namespace visor::tracy_wire
