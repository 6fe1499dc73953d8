#include "worker/queries/statistics.hpp"

#include <unordered_map>

#include "worker/blocks/zone_decoder.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/track_blocks.hpp"

namespace visor {
namespace {

using Summaries = std::unordered_map<SiteId, Summary>;

void append(std::vector<SiteStatistics>& list, const Summaries& summaries) {
    for (const auto& [site, summary] : summaries) {
        list.push_back({site, GpuContextId::none, summary});
    }
}

void sort_by_total(std::vector<SiteStatistics>& list) {
    std::ranges::sort(list, [](const SiteStatistics& a, const SiteStatistics& b) {
        return std::tie(b.summary.total, a.context, a.site) < std::tie(a.summary.total, b.context, b.site);
    });
}

// Returns how many zones it added.
std::uint64_t add_block(Summaries& summaries, const Block& block, TimeRange range) {
    std::uint64_t count = 0;
    const auto add_zone = [&](const Zone& zone) {
        if (zone.state != ZoneState::whole || !range.contains(range_of(zone))) return;
        summaries[zone.site].add(zone.end - zone.start, zone.self);
        ++count;
    };
    const auto add_summary = [&](SiteId site, const Summary& summary) {
        summaries[site].add(summary);
        count += summary.count;
    };
    const ZoneDecoder decoder(block);
    std::ranges::for_each(decoder.edges(), add_zone);
    if (!range.contains(block.range()) || !decoder.read_summaries(add_summary)) decoder.read_inner_zones(add_zone);
    return count;
}

}  // namespace

ZoneStatistics zone_statistics(const Snapshot& snapshot, TimeRange range, const std::stop_token& stop) {
    ZoneStatistics statistics;
    Summaries summaries;
    for (const std::uint32_t track : snapshot.streams(BlockType::zones)) {
        std::uint64_t& count = statistics.zones_per_track[TrackId{track}];
        const TrackBlocks blocks(snapshot, TrackId{track}, range);
        for (std::size_t index = 0; index < blocks.size() && !stop.stop_requested(); ++index) {
            count += add_block(summaries, blocks[index], range);
        }
    }
    append(statistics.sites, summaries);
    sort_by_total(statistics.sites);
    return statistics;
}

std::vector<SiteStatistics> gpu_zone_statistics(const Snapshot& snapshot, TimeRange range,
                                                const std::stop_token& stop) {
    std::vector<SiteStatistics> statistics;
    for (const std::uint32_t context : snapshot.streams(BlockType::gpu_zones)) {
        std::unordered_map<SiteId, SiteStatistics> rows;
        const auto add = [&](const GpuZone& zone) {
            if (range.contains(range_of(zone))) rows[zone.site].add(zone);
        };
        visit_records<GpuZone>(snapshot, {BlockType::gpu_zones, context}, range, add, stop);
        for (const auto& [site, row] : rows) {
            statistics.emplace_back(row).context = GpuContextId{context};
        }
    }
    sort_by_total(statistics);
    return statistics;
}

}  // namespace visor
