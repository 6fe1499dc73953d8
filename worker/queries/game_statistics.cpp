#include "worker/queries/game_statistics.hpp"

#include "worker/queries/frame_search.hpp"
#include "worker/queries/recent.hpp"
#include "worker/queries/statistics.hpp"

namespace visor {
namespace {

double in_ms(Time time) {
    return static_cast<double>(time) / millisecond;
}

}  // namespace

GameStatistics game_statistics(const Snapshot& snapshot, std::uint64_t hitches) {
    const std::vector<FrameCost> costs = complete_frames(snapshot, leading_frame_set(snapshot), one_second);
    if (costs.empty()) return {};
    const auto count = static_cast<double>(costs.size());
    const auto timed = std::ranges::count_if(costs, [](const FrameCost& cost) { return cost.gpu.has_value(); });
    GameStatistics statistics{{costs.size(), hitches}};
    VisorFrameStats& frames = statistics.frames;
    for (const FrameCost& cost : costs) {
        frames.mean_ms += in_ms(cost.frame.length()) / count;
        frames.max_ms = std::max(frames.max_ms, in_ms(cost.frame.length()));
        frames.cpu_ms += in_ms(cost.cpu) / count;
        if (cost.gpu) frames.gpu_ms += in_ms(*cost.gpu) / static_cast<double>(timed);
    }
    const TimeRange range{costs.front().frame.start, costs.back().frame.end};
    for (const auto& [site, context, summary, work] : zone_statistics(snapshot, range).sites) {
        VisorZoneStats& zone = statistics.zones[snapshot.site(site).name];
        zone.count_per_frame += static_cast<double>(summary.count) / count;
        zone.ms_per_frame += in_ms(summary.total) / count;
        zone.self_ms_per_frame += in_ms(summary.self) / count;
        zone.max_ms = std::max(zone.max_ms, in_ms(summary.max));
    }
    return statistics;
}

}  // namespace visor
