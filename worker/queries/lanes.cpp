#include "worker/queries/lanes.hpp"

#include <list>

#include "worker/blocks/zone_decoder.hpp"
#include "worker/queries/gpu_layout.hpp"
#include "worker/queries/track_blocks.hpp"

namespace visor {
namespace {

int level_for(Time resolution) {
    return 63 - std::countl_zero(static_cast<std::uint64_t>(std::clamp<Time>(resolution, 1, max_time)));
}

// Cells of 2^level ns are fixed in time, so that strips do not shimmer as the view pans. Two strips
// merge if both are narrower than a cell and they start in the same one.
void append(Lanes& lanes, std::uint32_t depth, Strip strip, int level) {
    if (lanes.size() <= depth) lanes.resize(depth + 1);
    Lane& lane = lanes[depth];
    if (lane.empty() || (strip.longest | lane.back().longest) >> level != 0 ||
        strip.start >> level != lane.back().start >> level || strip.state != lane.back().state) {
        lane.push_back(std::move(strip));
        return;
    }
    Strip& merged = lane.back();
    merged.end = std::max(merged.end, strip.end);
    merged.busy = Summary::wrapping_sum(merged.busy, strip.busy);
    merged.count += strip.count;
    if (strip.longest > merged.longest) {
        merged.longest = strip.longest;
        merged.site = strip.site;
    }
    merged.color = 0;
    merged.name.reset();
}

Strip strip_of(SiteId site, Time start, Time end) {
    return {start, end, end - start, end - start, 1, site};
}

void append(Lanes& lanes, const Zone& zone, int level) {
    Strip strip = strip_of(zone.site, zone.start, zone.end);
    strip.color = zone.annotation.color;
    strip.state = zone.state;
    if (!zone.annotation.name.empty()) strip.name = std::make_shared<const std::string>(zone.annotation.name);
    append(lanes, zone.depth, std::move(strip), level);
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

const Lanes& LaneCache::index(const Block& block, int level) {
    auto& [budget, bytes, newest_first, by_key] = *entries_;
    const Entries::Key key{block.serial(), level};
    if (const auto found = by_key.find(key); found != by_key.end()) {
        newest_first.splice(newest_first.begin(), newest_first, found->second);
        return found->second->lanes;
    }
    Entries::Entry entry{key, index_of(block, level)};
    entry.bytes = compact(entry.lanes);
    while (!newest_first.empty() && bytes + entry.bytes > budget) {
        bytes -= newest_first.back().bytes;
        by_key.erase(newest_first.back().key);
        newest_first.pop_back();
    }
    bytes += entry.bytes;
    newest_first.push_front(std::move(entry));
    by_key[key] = newest_first.begin();
    return newest_first.front().lanes;
}

Lanes track_lanes(const Snapshot& snapshot, LaneCache& cache, TrackId track, TimeRange range, Time resolution,
                  const std::stop_token& stop) {
    const int level = level_for(resolution);
    const TrackBlocks blocks(snapshot, track, range);
    Lanes lanes;
    for (std::size_t index = 0; index < blocks.size() && !stop.stop_requested(); ++index) {
        append_visible(lanes, cache.index(blocks[index], level), range, level);
    }
    for (const Zone& zone : blocks.zones_left_open()) {
        if (range.overlaps({zone.start, zone.end})) append(lanes, zone, level);
    }
    return lanes;
}

Lanes gpu_lanes(const Snapshot& snapshot, LaneCache& cache, GpuContextId context, TimeRange range, Time resolution,
                const std::stop_token& stop) {
    const int level = level_for(resolution);
    const BlockList& blocks = snapshot.blocks({BlockType::gpu_zones, raw(context)});
    Lanes lanes;
    for (std::size_t index = 0; index < blocks.size() && !stop.stop_requested(); ++index) {
        if (blocks[index]->range().overlaps(range))
            append_visible(lanes, cache.index(*blocks[index], level), range, level);
    }
    // Results can arrive out of order, and so end up in a later block.
    for (Lane& lane : lanes) {
        if (!std::ranges::is_sorted(lane, {}, &Strip::start)) std::ranges::stable_sort(lane, {}, &Strip::start);
    }
    return lanes;
}

}  // namespace visor
