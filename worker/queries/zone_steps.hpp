// From one zone to another, as the keys go.
#pragma once

#include <optional>
#include <stop_token>

#include "worker/history/snapshot.hpp"

namespace visor {

// A CPU or a GPU zone, and where it is drawn.
struct ZoneSpot {
    Series track;  // of type `zones` or `gpu_zones`
    SiteId site{};
    TimeRange range;
    std::uint32_t depth = 0;  // of a GPU zone, its lane

    bool operator==(const ZoneSpot&) const = default;
};

enum class ZoneStep : std::uint8_t {
    parent,  // the nearest above that spans it
    first_child,
    next,  // at the same depth of the track, whatever its parent
    previous,
    next_of_site,  // by start, on any track of the same type
    previous_of_site,
};

// Blocks that cannot hold the zone are not decoded. A cancelled call may return a wrong zone.
std::optional<ZoneSpot> step_from(const Snapshot& snapshot, const ZoneSpot& from, ZoneStep step,
                                  const std::stop_token& stop = {});

// The deepest zone, down to `depth`, that was running at `time`, or else the outermost that is nearest to it.
std::optional<ZoneSpot> nearest_zone(const Snapshot& snapshot, Series track, Time time, std::uint32_t depth,
                                     const std::stop_token& stop = {});

}  // namespace visor
