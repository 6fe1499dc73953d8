// GPU zones, for a Tracy viewer, which learns their nesting from the order of their beginnings and ends.
#pragma once

#include "worker/tracy/game/outlet.hpp"

namespace visor::tracy_wire {

class GpuFeed {
public:
    explicit GpuFeed(Outlet& out) : out_(out) {}

    void add(GpuContextId id, const std::vector<GpuZone>& zones);
    // All zones that begin by `time` have been added.
    void flush(Time time);

private:
    struct Context {
        std::uint64_t id = 0;
        std::vector<GpuZone> pending;
        std::vector<GpuZone> open;
        std::uint32_t thread = 0;  // under which those are shown
        Time last = 0;
    };

    void flush(Context& context, Time time);
    void close_innermost(Context& context);
    void put_time(Context& context, Time time);

    Outlet& out_;
    std::map<GpuContextId, Context> contexts_;
};

}  // namespace visor::tracy_wire
