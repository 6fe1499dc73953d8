#include "profiler/stats/report.hpp"

#include <fmt/core.h>

#include "worker/queries/gaps.hpp"

namespace visor {

std::string Report::context_name(GpuContextId id) const {
    const auto found = snapshot->gpu_contexts.find(id);
    return found != snapshot->gpu_contexts.end() ? found->second.info.name : "";
}

Report make_report(SnapshotPtr snapshot) {
    const Snapshot& capture = *snapshot;
    Report report{std::move(snapshot), dropped_events(capture)};
    for (const SiteId set : frame_sets(capture)) {
        const FrameStatistics statistics = frame_statistics(frames_in(capture, set, capture.range));
        if (set == main_frames) {
            report.frames = statistics;
        } else {
            report.named_frames.emplace_back(set, statistics);
        }
    }
    report.zones = zone_statistics(capture, capture.range);
    for (const auto& [id, track] : capture.tracks) {
        report.zones.zones_per_track.try_emplace(id);
    }
    report.gpu_zones = gpu_zone_statistics(capture, capture.range);
    return report;
}

std::vector<std::string> warnings(const Report& report) {
    std::vector<std::string> lines;
    if (report.snapshot->truncated)
        lines.emplace_back("the capture is truncated: it is read up to its last whole block");
    if (report.dropped_events > 0) {
        lines.push_back(fmt::format("{} events were dropped, and are in no figure", report.dropped_events));
    }
    return lines;
}

}  // namespace visor
