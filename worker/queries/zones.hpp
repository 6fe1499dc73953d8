// Single zones in full, for a tooltip or a selection.
#pragma once

#include <optional>
#include <vector>

#include "worker/history/snapshot.hpp"

namespace visor {

// Every zone of the track that overlaps `range`, in order of start, parents first. Decodes each
// block in the range, so keep it short.
std::vector<Zone> zones_in(const Snapshot& snapshot, TrackId track, TimeRange range);

// The zone at `depth` that was running at `time`. Where zones touch it is the later, and one of no length
// only if `is_instant` asks for that or there is no other.
std::optional<Zone> zone_at(const Snapshot& snapshot, TrackId track, std::uint32_t depth, Time time,
                            bool is_instant = false);

// The same for the GPU. A zone's `depth` is its lane in gpu_lanes().
std::vector<GpuZone> gpu_zones_in(const Snapshot& snapshot, GpuContextId context, TimeRange range);
std::optional<GpuZone> gpu_zone_at(const Snapshot& snapshot, GpuContextId context, std::uint32_t depth, Time time,
                                   bool is_instant = false);

}  // namespace visor
