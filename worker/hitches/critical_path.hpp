// Says of each moment of a frame what its thread was doing or, if it was waiting, what it was waiting on.
// Work that nobody waited for is in no cost, however long it ran.
#pragma once

#include <map>

#include "worker/history/snapshot.hpp"
#include "worker/model/hitch.hpp"

namespace visor {

// With no track, since a job runs on one worker in this frame and on another in the next.
struct CostKey {
    Cause::Kind kind{};
    SiteId site{};
    Cause::Route route{};
    SiteId route_site{};
    GpuContextId context{};

    auto operator<=>(const CostKey&) const = default;
};

struct Cost {
    Time time = 0;
    std::map<TrackId, Time> tracks;
};

using Costs = std::map<CostKey, Cost>;

// The costs add up to the frame's length. A wait shorter than `least_followed` goes to the job, or to
// the zone in which the lock was taken, and not to the zones inside those, which would take decoding.
Costs critical_path(const Snapshot& snapshot, const Frame& frame, Time least_followed);

}  // namespace visor
