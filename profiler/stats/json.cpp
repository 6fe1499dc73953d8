#include <nlohmann/json.hpp>

#include "profiler/stats/report.hpp"

namespace visor {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const FrameStatistics& frames) {
    return {{"count", frames.count},
            {"mean_ns", frames.mean},
            {"p50_ns", frames.p50},
            {"p99_ns", frames.p99},
            {"max_ns", frames.max}};
}

Json json_of(const Report& report, const std::vector<SiteStatistics>& sites) {
    Json list = Json::array();
    for (const auto& [id, context, summary] : sites) {
        const Site& site = report.snapshot->site(id);
        list.push_back({{"name", site.name},
                        {"file", site.file},
                        {"line", site.line},
                        {"count", summary.count},
                        {"total_ns", summary.total},
                        {"self_ns", summary.self},
                        {"min_ns", summary.min},
                        {"max_ns", summary.max}});
        if (context != GpuContextId::none) list.back()["context"] = report.context_name(context);
    }
    return list;
}

}  // namespace

std::string to_json(const Report& report) {
    const Snapshot& snapshot = *report.snapshot;
    Json named_frames = Json::array();
    for (const auto& [set, frames] : report.named_frames) {
        named_frames.push_back({{"name", snapshot.site(set).name}});
        named_frames.back().update(json_of(frames));
    }
    Json threads = Json::array();
    for (const auto& [track, count] : report.zones.zones_per_track) {
        threads.push_back({{"name", snapshot.track(track).name}, {"zone_count", count}});
    }
    const Json all{{"program", snapshot.info.program},
                   {"duration_ns", snapshot.range.length()},
                   {"dropped_events", report.dropped_events},
                   {"truncated", snapshot.truncated},
                   {"frames", json_of(report.frames)},
                   {"named_frames", std::move(named_frames)},
                   {"threads", std::move(threads)},
                   {"zones", json_of(report, report.zones.sites)},
                   {"gpu_zones", json_of(report, report.gpu_zones)},
                   {"symbols", Json::array()}};
    // In ASCII, so that no control character of a name reaches a terminal.
    return all.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace visor
