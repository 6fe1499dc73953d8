#include "worker/queries/track_blocks.hpp"

#include "worker/blocks/zone_decoder.hpp"

namespace visor {
namespace {

std::optional<Zone> find_edge(const Block& block, const Zone& zone) {
    for (Zone& edge : ZoneDecoder(block).edges()) {
        if (edge.depth == zone.depth && edge.start == zone.start && edge.site == zone.site) return std::move(edge);
    }
    return std::nullopt;
}

}  // namespace

TrackBlocks::TrackBlocks(const Snapshot& snapshot, TrackId track, TimeRange range)
    : blocks_(snapshot.blocks({BlockType::zones, raw(track)})),
      first_(blocks_.partition_point([&](const BlockPtr& block) { return block->range().end < range.start; })),
      end_(blocks_.partition_point([&](const BlockPtr& block) { return block->range().start <= range.end; }, first_)) {}

Zone TrackBlocks::follow(Zone open) const {
    const auto lists_it = [&](const BlockPtr& block) { return find_edge(*block, open).has_value(); };
    const std::size_t after = blocks_.partition_point(lists_it, end_);
    Zone zone = find_edge(*blocks_[after - 1], open).value_or(open);
    // The block that ended it is missing from the file.
    if (zone.state == ZoneState::open && after < blocks_.size()) zone.state = ZoneState::cut;
    return zone;
}

std::vector<Zone> TrackBlocks::zones_left_open() const {
    std::vector<Zone> zones;
    if (size() == 0) return zones;
    for (Zone& edge : ZoneDecoder(*blocks_[end_ - 1]).edges()) {
        if (edge.state == ZoneState::open) zones.push_back(follow(std::move(edge)));
    }
    return zones;
}

}  // namespace visor
