// Allocations, for a Tracy viewer, which stops if a live address is allocated again.
#pragma once

#include "worker/model/activity.hpp"
#include "worker/tracy/game/outlet.hpp"

namespace visor::tracy_wire {

class MemoryFeed {
public:
    explicit MemoryFeed(Outlet& out) : out_(out) {}

    // Of memory events or of a checkpoint.
    void add(const Block& block);
    // Blocks are missing before the next, so each pool begins anew from what it holds.
    void skip();

private:
    struct State {
        bool is_in_step = false;
        bool is_used = false;
        Time told_until = -1;  // by a list of what was live
        Time last = 0;
    };

    void begin_anew(SiteId pool, State& state, Time time);
    void put(SiteId pool, State& state, Kind kind, Time time, const Allocation& allocation);

    Outlet& out_;
    std::map<SiteId, State> pools_;
    bool has_skipped_ = false;
};

}  // namespace visor::tracy_wire
