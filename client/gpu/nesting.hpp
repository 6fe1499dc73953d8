// Depth and self time for GPU zones, which are intervals that may overlap rather than a stack.
#pragma once

#include <cstdint>
#include <vector>

#include "client/gpu_events.hpp"

namespace visor::gpu {

struct OrderedZone {
    GpuZoneEvent event;
    // Where its two timestamps come among the commands. They decide between equal times.
    std::uint64_t begin_order = 0;
    std::uint64_t end_order = 0;
};

// Sorts by start, and sets each zone's depth (how many enclose it) and self time (what the zones
// that it encloses leave uncovered).
void nest(std::vector<OrderedZone>& zones);

}  // namespace visor::gpu
