#include "worker/queries/lanes.hpp"

#include <list>

#include "worker/blocks/zone_decoder.hpp"
#include "worker/parallel.hpp"
#include "worker/queries/gpu_layout.hpp"
#include "worker/queries/track_blocks.hpp"

namespace visor {
namespace {

// Blocks are indexed a batch at a time, and one index can take 2 MB. So a batch is a quarter of the budget at most.
constexpr std::size_t batch_bytes_per_block = std::size_t{8} << 20;

int level_for(Time resolution) {
    return 63 - std::countl_zero(static_cast<std::uint64_t>(std::clamp<Time>(resolution, 1, max_time)));
}

// Cells of 2^level ns are fixed in time, so that strips do not shimmer as the view pans. Two strips
// merge if both are narrower than a cell and they start in the same one.
[[gnu::always_inline]] inline bool merge_into_last(Lane& lane, const Strip& strip, int level) {
    if (lane.empty()) return false;
    Strip& merged = lane.back();
    if ((strip.longest | merged.longest | (strip.start ^ merged.start)) >> level != 0 || strip.state != merged.state) {
        return false;
    }
    merged.end = std::max(merged.end, strip.end);
    merged.busy = Summary::wrapping_sum(merged.busy, strip.busy);
    merged.count += strip.count;
    merged.site = strip.longest > merged.longest ? strip.site : merged.site;
    merged.longest = std::max(merged.longest, strip.longest);
    merged.color = 0;
    if (merged.name) merged.name.reset();
    return true;
}

Lane& lane_at(Lanes& lanes, std::uint32_t depth) {
    if (lanes.size() <= depth) lanes.resize(depth + 1);
    return lanes[depth];
}

void append(Lanes& lanes, std::uint32_t depth, const Strip& strip, int level) {
    Lane& lane = lane_at(lanes, depth);
    if (!merge_into_last(lane, strip, level)) lane.push_back(strip);
}

Strip strip_of(SiteId site, Time start, Time end, ZoneState state = ZoneState::whole) {
    return {start, end, end - start, end - start, 1, site, 0, state};
}

// Millions of zones pass through here for one view, and nearly all of them merge.
[[gnu::always_inline]] inline void append(Lanes& lanes, const Zone& zone, int level) {
    Lane& lane = lane_at(lanes, zone.depth);
    if (merge_into_last(lane, strip_of(zone.site, zone.start, zone.end, zone.state), level)) return;
    Strip& strip = lane.emplace_back(strip_of(zone.site, zone.start, zone.end, zone.state));
    strip.color = zone.annotation.color;
    if (!zone.annotation.name.empty()) strip.name = std::make_shared<const std::string>(zone.annotation.name);
}

Lanes index_of(const Block& block, int level) {
    Lanes lanes;
    if (block.series().type == BlockType::gpu_zones) {
        for (const GpuZone& zone : lay_out_gpu_zones(block)) {
            append(lanes, zone.depth, strip_of(zone.site, zone.start, zone.end), level);
        }
        return lanes;
    }
    const ZoneDecoder decoder(block);
    for (const Zone& edge : decoder.edges()) {
        if (edge.state != ZoneState::open) append(lanes, edge, level);
    }
    const std::vector<OutlineStrip> outline = decoder.outline(Time{1} << level);
    for (const OutlineStrip& strip : outline) {
        append(lanes, strip.depth, {strip.start, strip.end, strip.busy, strip.longest, strip.count, strip.site}, level);
    }
    if (outline.empty()) decoder.read_inner_zones([&](const Zone& zone) { append(lanes, zone, level); });
    return lanes;
}

// Returns the bytes that they then take.
std::size_t compact(Lanes& lanes) {
    constexpr std::size_t allocation_bytes = 64;
    std::size_t bytes = 3 * allocation_bytes;
    for (Lane& lane : lanes) {
        lane.shrink_to_fit();
        bytes += allocation_bytes + lane.size() * sizeof(Strip);
        for (const Strip& strip : lane) {
            if (strip.name) bytes += allocation_bytes + strip.name->size();
        }
    }
    return bytes;
}

void append_visible(Lanes& lanes, const Lanes& index, TimeRange range, int level) {
    for (std::uint32_t depth = 0; depth < index.size(); ++depth) {
        const Lane& lane = index[depth];
        auto strip = std::ranges::partition_point(lane, [&](const Strip& early) { return early.end < range.start; });
        for (; strip != lane.end() && strip->start <= range.end; ++strip) {
            append(lanes, depth, *strip, level);
        }
    }
}

}  // namespace

struct LaneCache::Entries {
    using Key = std::pair<std::uint64_t, int>;
    struct Entry {
        Key key;
        Lanes lanes;
        std::size_t bytes = 0;
    };

    // Merging a finer index gives the same as decoding does. A block's outline is quicker still.
    Lanes make_index(const Block& block, int level) const {
        auto finer = by_key.lower_bound({block.serial(), level});
        if (finer == by_key.begin() || (--finer)->first.first != block.serial()) return index_of(block, level);
        const bool is_gpu = block.series().type == BlockType::gpu_zones;
        if (!is_gpu && !ZoneDecoder(block).outline(Time{1} << level).empty()) return index_of(block, level);
        Lanes lanes;
        append_visible(lanes, finer->second->lanes, {-max_time, max_time}, level);
        return lanes;
    }

    std::size_t budget = 0;
    std::size_t bytes = 0;
    std::list<Entry> newest_first;
    std::map<Key, std::list<Entry>::iterator> by_key;
};

LaneCache::LaneCache(std::size_t budget_bytes) : entries_(new Entries{budget_bytes}) {}

LaneCache::~LaneCache() = default;

std::size_t LaneCache::bytes() const {
    return entries_->bytes;
}

void LaneCache::visit(std::span<const Block* const> blocks, int level, const std::stop_token& stop,
                      const std::function<void(const Lanes&)>& take) {
    auto& [budget, bytes, newest_first, by_key] = *entries_;
    const std::size_t batch_size = std::clamp<std::size_t>(budget / batch_bytes_per_block, 1, 64);
    while (!blocks.empty() && !stop.stop_requested()) {
        const auto batch = blocks.first(std::min(batch_size, blocks.size()));
        blocks = blocks.subspan(batch.size());
        std::vector<const Block*> missing;
        for (const Block* block : batch) {
            if (const auto found = by_key.find({block->serial(), level}); found != by_key.end()) {
                newest_first.splice(newest_first.begin(), newest_first, found->second);
            } else {
                missing.push_back(block);
            }
        }
        std::vector<Entries::Entry> made(missing.size());
        parallel_for(missing.size(), [&](std::size_t index) {
            const Block& block = *missing[index];
            made[index] = {{block.serial(), level}, entries_->make_index(block, level)};
            made[index].bytes = compact(made[index].lanes);
        });
        for (Entries::Entry& entry : made) {
            bytes += entry.bytes;
            newest_first.push_front(std::move(entry));
            by_key[newest_first.front().key] = newest_first.begin();
        }
        for (const Block* block : batch) {
            take(by_key.at({block->serial(), level})->lanes);
        }
        while (newest_first.size() > 1 && bytes > budget) {
            bytes -= newest_first.back().bytes;
            by_key.erase(newest_first.back().key);
            newest_first.pop_back();
        }
    }
}

Lanes track_lanes(const Snapshot& snapshot, LaneCache& cache, TrackId track, TimeRange range, Time resolution,
                  const std::stop_token& stop) {
    const int level = level_for(resolution);
    const TrackBlocks blocks(snapshot, track, range);
    std::vector<const Block*> in_range;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        in_range.push_back(&blocks[index]);
    }
    Lanes lanes;
    cache.visit(in_range, level, stop, [&](const Lanes& index) { append_visible(lanes, index, range, level); });
    for (const Zone& zone : blocks.zones_left_open()) {
        if (range.overlaps({zone.start, zone.end})) append(lanes, zone, level);
    }
    return lanes;
}

Lanes gpu_lanes(const Snapshot& snapshot, LaneCache& cache, GpuContextId context, TimeRange range, Time resolution,
                const std::stop_token& stop) {
    const int level = level_for(resolution);
    const BlockList& blocks = snapshot.blocks({BlockType::gpu_zones, raw(context)});
    std::vector<const Block*> in_range;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        if (blocks[index]->range().overlaps(range)) in_range.push_back(blocks[index].get());
    }
    Lanes lanes;
    cache.visit(in_range, level, stop, [&](const Lanes& index) { append_visible(lanes, index, range, level); });
    // Results can arrive out of order, and so end up in a later block.
    for (Lane& lane : lanes) {
        if (!std::ranges::is_sorted(lane, {}, &Strip::start)) std::ranges::stable_sort(lane, {}, &Strip::start);
    }
    return lanes;
}

}  // namespace visor
