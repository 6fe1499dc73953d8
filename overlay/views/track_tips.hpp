// What the timeline says of the thing under the mouse.
#pragma once

#include "overlay/views/track_layout.hpp"
#include "overlay/views/zone_details.hpp"

namespace visor {

// The hit must have a bar.
ZonePlace place_of(const TrackHit& hit);

// `is_visited` if the row is hidden, and shown all the same.
void show_track_tip(const TrackHit& hit, const TrackData& data, const SnapshotPtr& snapshot, ZoneLookup& lookup,
                    bool is_visited);

}  // namespace visor
