#include "worker/queries/zones.hpp"

#include "worker/blocks/records.hpp"
#include "worker/blocks/zone_decoder.hpp"
#include "worker/queries/gpu_layout.hpp"
#include "worker/queries/track_blocks.hpp"

namespace visor {
namespace {

template <typename Kind>
void sort_parents_first(std::vector<Kind>& zones) {
    std::ranges::stable_sort(zones, {}, [](const Kind& zone) { return std::pair(zone.start, zone.depth); });
}

template <typename Kind>
std::optional<Kind> last_at(std::uint32_t depth, bool is_instant, std::vector<Kind> zones) {
    std::erase_if(zones, [&](const Kind& zone) { return zone.depth != depth; });
    std::ranges::stable_sort(zones, {}, [&](const Kind& zone) { return (zone.start == zone.end) == is_instant; });
    return zones.empty() ? std::nullopt : std::optional(std::move(zones.back()));
}

}  // namespace

std::vector<Zone> zones_in(const Snapshot& snapshot, TrackId track, TimeRange range) {
    std::vector<Zone> zones;
    const auto add = [&](const Zone& zone) {
        if (range_of(zone).overlaps(range)) zones.push_back(zone);
    };
    const TrackBlocks blocks(snapshot, track, range);
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const ZoneDecoder decoder(blocks[index]);
        for (const Zone& edge : decoder.edges()) {
            if (edge.state != ZoneState::open) add(edge);
        }
        decoder.read_inner_zones(add);
    }
    std::ranges::for_each(blocks.zones_left_open(), add);
    sort_parents_first(zones);
    return zones;
}

std::optional<Zone> zone_at(const Snapshot& snapshot, TrackId track, std::uint32_t depth, Time time, bool is_instant) {
    return last_at(depth, is_instant, zones_in(snapshot, track, {time, time}));
}

std::vector<GpuZone> gpu_zones_in(const Snapshot& snapshot, GpuContextId context, TimeRange range) {
    std::vector<GpuZone> zones;
    const BlockList& blocks = snapshot.blocks({BlockType::gpu_zones, raw(context)});
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        if (!blocks[index]->range().overlaps(range)) continue;
        for (const GpuZone& zone : lay_out_gpu_zones(*blocks[index])) {
            if (range_of(zone).overlaps(range)) zones.push_back(zone);
        }
    }
    sort_parents_first(zones);
    return zones;
}

std::optional<GpuZone> gpu_zone_at(const Snapshot& snapshot, GpuContextId context, std::uint32_t depth, Time time,
                                   bool is_instant) {
    return last_at(depth, is_instant, gpu_zones_in(snapshot, context, {time, time}));
}

}  // namespace visor
