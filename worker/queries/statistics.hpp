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
    struct Work {
        std::uint64_t draws = 0;
        std::uint64_t dispatches = 0;
        std::uint64_t transfers = 0;
        std::uint64_t barriers = 0;

        bool operator==(const Work&) const = default;
    } work;  // in all of its GPU zones

    void add(const GpuZone& zone) {
        site = zone.site;
        summary.add(zone.end - zone.start, zone.self);
        work = {work.draws + zone.work.draws, work.dispatches + zone.work.dispatches,
                work.transfers + zone.work.transfers, work.barriers + zone.work.barriers};
    }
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
