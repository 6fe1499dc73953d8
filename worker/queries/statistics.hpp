// Totals for each site, over the whole zones that lie inside a range.
#pragma once

#include <map>
#include <stop_token>
#include <vector>

#include "worker/blocks/summary.hpp"
#include "worker/history/snapshot.hpp"

namespace visor {

struct SiteStatistics {
    SiteId site{};
    GpuContextId context{};  // none for CPU zones
    Summary summary;
};

struct ZoneStatistics {
    std::vector<SiteStatistics> sites;  // greatest total first
    std::map<TrackId, std::uint64_t> zones_per_track;
};

// Decodes only the blocks at the edges of the range, and small ones. A cancelled call returns part
// of the answer.
ZoneStatistics zone_statistics(const Snapshot& snapshot, TimeRange range, const std::stop_token& stop = {});

// Greatest total first.
std::vector<SiteStatistics> gpu_zone_statistics(const Snapshot& snapshot, TimeRange range,
                                                const std::stop_token& stop = {});

}  // namespace visor
