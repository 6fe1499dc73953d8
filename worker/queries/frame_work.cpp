#include "worker/queries/frame_work.hpp"

#include "worker/queries/records.hpp"

namespace visor {

std::vector<SiteStatistics> submitted_gpu_statistics(const Snapshot& snapshot, const Frame& frame) {
    // As in frame_costs(), so that the two agree. An estimated clock can put a zone before its submit.
    const TimeRange reach{frame.start - 100'000'000, frame.end + 1'000'000'000};
    std::vector<SiteStatistics> statistics;
    for (const std::uint32_t context : snapshot.streams(BlockType::gpu_zones)) {
        std::map<SiteId, SiteStatistics> rows;
        visit_records<GpuZone>(snapshot, {BlockType::gpu_zones, context}, reach, [&](const GpuZone& zone) {
            if (zone.submitted_at <= frame.start || zone.submitted_at > frame.end) return;
            rows[zone.site].add(zone);
        });
        for (const auto& [site, row] : rows) {
            statistics.emplace_back(row).context = GpuContextId{context};
        }
    }
    return statistics;
}

}  // namespace visor
