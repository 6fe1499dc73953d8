// What a track was doing at each moment of a range.
#pragma once

#include <functional>

#include "worker/history/snapshot.hpp"

namespace visor {

struct Stretch {
    TimeRange range;
    SiteId site{};          // the innermost zone's; none outside any zone; lost where the blocks are gone
    bool excluded = false;  // from that zone's self time: its fiber was suspended, or events were lost
};

// In order of time, and covering `range` exactly. Neighbours differ in their site or in `excluded`.
void visit_self_time(const Snapshot& snapshot, TrackId track, TimeRange range,
                     const std::function<void(const Stretch&)>& visit);

}  // namespace visor
