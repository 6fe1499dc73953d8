// What `visor stats` says about a capture, and its three forms.
#pragma once

#include <string>

#include "worker/queries/frames.hpp"
#include "worker/queries/statistics.hpp"

namespace visor {

struct Report {
    SnapshotPtr snapshot;
    std::uint64_t dropped_events = 0;
    FrameStatistics frames;
    std::vector<std::pair<SiteId, FrameStatistics>> named_frames;
    ZoneStatistics zones;  // with an entry for every track
    std::vector<SiteStatistics> gpu_zones;

    std::string context_name(GpuContextId id) const;
};

Report make_report(SnapshotPtr snapshot);

// Why the numbers may not cover the whole run.
std::vector<std::string> warnings(const Report& report);

std::string to_table(const Report& report);
std::string to_json(const Report& report);
std::string to_csv(const Report& report);

}  // namespace visor
