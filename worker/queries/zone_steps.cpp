#include "worker/queries/zone_steps.hpp"

#include <tuple>

#include "worker/blocks/zone_decoder.hpp"
#include "worker/queries/gpu_layout.hpp"
#include "worker/queries/track_blocks.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

// The end is left out, since that of a running zone grows. At most one zone with a length starts at a time and depth.
auto step_order(const ZoneSpot& zone) {
    return std::tuple(zone.range.start, zone.track, zone.depth, zone.range.length() > 0);
}

template <typename Kind>
ZoneSpot spot_of(Series track, const Kind& zone) {
    return {track, zone.site, {zone.start, zone.end}, zone.depth};
}

std::vector<ZoneSpot> running_at(const Snapshot& snapshot, Series track, Time time) {
    std::vector<ZoneSpot> spots;
    const auto add = [&](const auto& zone) { spots.push_back(spot_of(track, zone)); };
    if (track.type == BlockType::gpu_zones) {
        std::ranges::for_each(gpu_zones_in(snapshot, GpuContextId{track.stream}, {time, time}), add);
    } else {
        std::ranges::for_each(zones_in(snapshot, TrackId{track.stream}, {time, time}), add);
    }
    return spots;
}

// Of those that qualify, the later where two are as deep.
std::optional<ZoneSpot> deepest(const std::vector<ZoneSpot>& spots, const auto& qualifies) {
    std::optional<ZoneSpot> found;
    for (const ZoneSpot& spot : spots) {
        if (!qualifies(spot)) continue;
        if (!found || std::pair(spot.depth, step_order(spot)) > std::pair(found->depth, step_order(*found))) {
            found = spot;
        }
    }
    return found;
}

struct ZoneFilter {
    std::optional<SiteId> site;
    std::uint32_t least_depth = 0;
    std::uint32_t most_depth = UINT32_MAX;
    TimeRange within{-max_time, max_time};

    bool has_depth(std::uint32_t depth) const { return least_depth <= depth && depth <= most_depth; }
    bool passes(const ZoneSpot& zone) const {
        return (!site || zone.site == *site) && has_depth(zone.depth) && within.contains(zone.range);
    }
};

// For the zone that passes a filter and is next to `from` in step_order().
class StepSearch {
public:
    StepSearch(const Snapshot& snapshot, const ZoneSpot& from, bool forward, const ZoneFilter& filter,
               std::stop_token stop)
        : snapshot_(snapshot), from_(from), forward_(forward), filter_(filter), stop_(std::move(stop)) {}

    StepSearch& search(Series track) {
        track.type == BlockType::gpu_zones ? search_gpu(track) : search_thread(track);
        return *this;
    }

    std::optional<ZoneSpot> found() const { return best_; }

private:
    bool comes_first(const ZoneSpot& a, const ZoneSpot& b) const {
        return forward_ ? step_order(a) < step_order(b) : step_order(b) < step_order(a);
    }

    void consider(const ZoneSpot& zone) {
        if (filter_.passes(zone) && comes_first(from_, zone) && (!best_ || comes_first(zone, *best_))) best_ = zone;
    }

    // Where a better zone could start.
    TimeRange reach() const {
        const Time start = from_.range.start;
        if (forward_) return {start, best_ ? best_->range.start : filter_.within.end};
        return {best_ ? best_->range.start : filter_.within.start, start};
    }

    bool may_hold_one(const ZoneDecoder& decoder) const {
        if (filter_.site) {
            const std::vector<SiteId> sites = decoder.sites();
            return std::ranges::find(sites, *filter_.site) != sites.end();
        }
        const std::vector<OutlineStrip> outline = decoder.outline(max_time);
        return outline.empty() ||
               std::ranges::any_of(outline, [&](const OutlineStrip& strip) { return filter_.has_depth(strip.depth); });
    }

    void search_thread(Series track) {
        const auto take = [&](const Zone& zone) { consider(spot_of(track, zone)); };
        const TrackBlocks blocks(snapshot_, TrackId{track.stream}, reach());
        for (std::size_t done = 0; done < blocks.size() && !stop_.stop_requested(); ++done) {
            const Block& block = blocks[forward_ ? done : blocks.size() - 1 - done];
            if (!block.range().overlaps(reach())) break;
            const ZoneDecoder decoder(block);
            for (const Zone& edge : decoder.edges()) {
                if (edge.state != ZoneState::open) take(edge);
            }
            if (may_hold_one(decoder)) decoder.read_inner_zones(take);
        }
        std::ranges::for_each(TrackBlocks(snapshot_, TrackId{track.stream}, reach()).zones_left_open(), take);
    }

    // Its blocks can overlap.
    void search_gpu(Series track) {
        const BlockList& blocks = snapshot_.blocks(track);
        for (std::size_t done = 0; done < blocks.size() && !stop_.stop_requested(); ++done) {
            const Block& block = *blocks[forward_ ? done : blocks.size() - 1 - done];
            if (!block.range().overlaps(reach())) continue;
            for (const GpuZone& zone : lay_out_gpu_zones(block)) {
                consider(spot_of(track, zone));
            }
        }
    }

    const Snapshot& snapshot_;
    ZoneSpot from_;
    bool forward_;
    ZoneFilter filter_;
    std::stop_token stop_;
    std::optional<ZoneSpot> best_;
};

}  // namespace

std::optional<ZoneSpot> step_from(const Snapshot& snapshot, const ZoneSpot& from, ZoneStep step,
                                  const std::stop_token& stop) {
    if (step == ZoneStep::parent) {
        return deepest(running_at(snapshot, from.track, from.range.start), [&](const ZoneSpot& zone) {
            return zone.depth < from.depth && zone.range.contains(from.range);
        });
    }
    if (step == ZoneStep::first_child) {
        const ZoneFilter inside{.least_depth = from.depth + 1, .within = from.range};
        return StepSearch(snapshot, from, true, inside, stop).search(from.track).found();
    }
    if (step == ZoneStep::next || step == ZoneStep::previous) {
        const ZoneFilter level{.least_depth = from.depth, .most_depth = from.depth};
        return StepSearch(snapshot, from, step == ZoneStep::next, level, stop).search(from.track).found();
    }
    // Its own track first: that is likely to have one nearby, which bounds the search of the others.
    StepSearch search(snapshot, from, step == ZoneStep::next_of_site, {from.site}, stop);
    search.search(from.track);
    for (const std::uint32_t stream : snapshot.streams(from.track.type)) {
        if (stream != from.track.stream) search.search({from.track.type, stream});
    }
    return search.found();
}

std::optional<ZoneSpot> nearest_zone(const Snapshot& snapshot, Series track, Time time, std::uint32_t depth,
                                     const std::stop_token& stop) {
    const std::vector<ZoneSpot> running = running_at(snapshot, track, time);
    if (const auto zone = deepest(running, [&](const ZoneSpot& spot) { return spot.depth <= depth; })) return zone;
    if (!running.empty()) return std::ranges::min(running, {}, &ZoneSpot::depth);

    // The last zone to start is within the nearest outermost one, and the first to start is outermost itself.
    const ZoneSpot moment{track, {}, {time, time}};
    std::optional<ZoneSpot> before = StepSearch(snapshot, moment, false, {}, stop).search(track).found();
    for (const ZoneSpot& outer : before ? running_at(snapshot, track, before->range.start) : running) {
        if (outer.depth <= before->depth && outer.range.contains(before->range)) before = outer;
    }
    const std::optional<ZoneSpot> after = StepSearch(snapshot, moment, true, {}, stop).search(track).found();
    return !before || (after && after->range.start - time <= time - before->range.end) ? after : before;
}

}  // namespace visor
