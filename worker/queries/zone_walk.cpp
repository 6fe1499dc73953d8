#include "worker/queries/zone_walk.hpp"

#include "worker/blocks/records.hpp"
#include "worker/queries/track_blocks.hpp"

namespace visor {
namespace {

// Enough to keep many cores busy to the end, and few enough that merging their results costs little.
constexpr std::size_t most_parts = 64;
constexpr std::size_t least_blocks_in_part = 8;

bool lists_site(const ZoneDecoder& decoder, const std::vector<Zone>& edges, SiteId site) {
    const auto ends_here = [&](const Zone& edge) { return edge.site == site && edge.state == ZoneState::whole; };
    return std::ranges::any_of(edges, ends_here) || std::ranges::count(decoder.sites(), site) > 0;
}

}  // namespace

ZoneWalk::ZoneWalk(const Snapshot& snapshot, const ZoneScope& scope, std::optional<SiteId> site, std::stop_token stop)
    : scope_(scope), counted_(scope.range), stop_(std::move(stop)) {
    // As in submitted_gpu_statistics().
    const TimeRange reach{scope.range.start - 100 * millisecond, scope.range.end + one_second};
    if (scope.is_gpu && scope.by_submit) counted_ = {-max_time, max_time};

    std::vector<std::size_t> part_ends;
    for (const std::uint32_t stream : snapshot.streams(scope.is_gpu ? BlockType::gpu_zones : BlockType::zones)) {
        if (scope.stream != 0 && stream != scope.stream) continue;
        if (!scope.is_gpu) {
            list_track(snapshot, stream, site);
            continue;
        }
        const BlockList& blocks = snapshot.blocks({BlockType::gpu_zones, stream});
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            if (blocks[index]->range().overlaps(scope.by_submit ? reach : scope.range)) blocks_.push_back(&*blocks[index]);
        }
        // A GPU zone's parent may be in the block before, so a context is not divided.
        part_ends.push_back(blocks_.size());
    }
    const std::size_t step = std::max(least_blocks_in_part, blocks_.size() / most_parts + 1);
    for (std::size_t first = 0; !scope.is_gpu && first < blocks_.size(); first += step) {
        part_ends.push_back(std::min(first + step, blocks_.size()));
    }
    std::size_t first = 0;
    for (const std::size_t end : part_ends) {
        if (end > first) parts_.emplace_back(blocks_.data() + first, end - first);
        first = end;
    }
}

void ZoneWalk::list_track(const Snapshot& snapshot, std::uint32_t track, std::optional<SiteId> site) {
    const TrackBlocks blocks(snapshot, TrackId{track}, scope_.range);
    std::vector<EdgeKey> left_open;
    for (std::size_t index = 0; index < blocks.size() && !stop_.stop_requested(); ++index) {
        const ZoneDecoder decoder(blocks[index]);
        const std::vector<Zone> edges = decoder.edges();
        if (!site || lists_site(decoder, edges, *site)) blocks_.push_back(&blocks[index]);

        std::set<EdgeKey> carried_on;
        std::vector<EdgeKey> still_open;
        for (const Zone& edge : edges) {
            const EdgeKey key{track, edge.depth, edge.start};
            // One of no length holds nothing, and the zone after it has the same key.
            if (edge.state == ZoneState::open || counts(edge) || edge.end == edge.start) carried_on.insert(key);
            if (edge.state == ZoneState::open) still_open.push_back(key);
        }
        // The others were cut, reach beyond the range, or ended in a block that is missing.
        for (const EdgeKey& key : left_open) {
            if (!carried_on.contains(key)) never_counted_.insert(key);
        }
        left_open = std::move(still_open);
    }
    never_counted_.insert(left_open.begin(), left_open.end());
}

// A context's zones are stored parents first.
void ZoneWalk::walk_gpu(std::span<const Block* const> blocks, Visitor& visitor) const {
    std::vector<Zone> open;
    const auto leave = [&] {
        visitor.leave(open.back());
        open.pop_back();
    };
    for (const Block* block : blocks) {
        if (stop_.stop_requested()) return;
        for (const GpuZone& zone : decode_records<GpuZone>(*block)) {
            const bool is_submitted = zone.submitted_at > scope_.range.start && zone.submitted_at <= scope_.range.end;
            if (scope_.by_submit ? !is_submitted : !scope_.range.overlaps(range_of(zone))) continue;
            while (!open.empty() && (open.size() == max_zone_depth || open.back().depth >= zone.depth ||
                                     !range_of(open.back()).contains(range_of(zone)))) {
                leave();
            }
            open.push_back({zone.site, zone.start, zone.end, zone.self, zone.depth});
            visitor.enter(zone.site);
        }
    }
    while (!open.empty()) {
        leave();
    }
}

void ZoneWalk::walk(std::size_t part, Visitor& visitor) const {
    const std::span<const Block* const> blocks = parts_[part];
    visitor.stream = blocks.front()->series().stream;
    if (scope_.is_gpu) return walk_gpu(blocks, visitor);
    for (const Block* block : blocks) {
        if (stop_.stop_requested()) return;
        visitor.stream = block->series().stream;
        ZoneDecoder(*block).read_nesting(visitor);
    }
}

}  // namespace visor
