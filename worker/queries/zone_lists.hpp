// Zones in bulk, for scripts and exports.
#pragma once

#include <set>

#include "worker/queries/statistics.hpp"
#include "worker/queries/zone_walk.hpp"

namespace visor {

// What zones_in() returns, in the same order, but with one block's zones in memory at a time.
void visit_zones(const Snapshot& snapshot, TrackId track, TimeRange range,
                 const std::function<void(const Zone&)>& visit);

// Of the zones that count in the scope and have one of the sites, in order of start.
std::vector<TimeRange> zone_times(const Snapshot& snapshot, const ZoneScope& scope, const std::set<SiteId>& sites);

// Of those whose parent has one of the sites, where none stands for having no parent. Greatest total first.
std::vector<SiteStatistics> child_statistics(const Snapshot& snapshot, const ZoneScope& scope,
                                             const std::set<SiteId>& parents);

// Of the whole zones that begin in the frame, wherever they end. Greatest total first.
std::vector<SiteStatistics> begun_zone_statistics(const Snapshot& snapshot, TimeRange frame);

}  // namespace visor
