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

// Fewer than all if a block between the two is missing.
std::uint32_t count_carried_on(const std::vector<Zone>& edges, const std::vector<Zone>& next_edges) {
    std::uint32_t count = 0;
    for (const Zone& edge : edges) {
        if (edge.state != ZoneState::open) continue;
        const auto next = std::ranges::find(next_edges, edge.depth, &Zone::depth);
        if (next == next_edges.end() || next->start != edge.start || next->site != edge.site) break;
        ++count;
    }
    return count;
}

struct RunningGpuZone {
    GpuZone zone;
    std::vector<SiteId> path;  // from the outermost zone to this one
};

// Submits can overlap, so the zone that began last need not be the one.
const RunningGpuZone* find_gpu_parent(const std::vector<RunningGpuZone>& running, const GpuZone& zone) {
    const auto rank = [&](const GpuZone& outer) {
        return std::pair(outer.submitted_at == zone.submitted_at, outer.depth);
    };
    const RunningGpuZone* parent = nullptr;
    for (const RunningGpuZone& outer : running) {
        const bool holds = outer.zone.depth < zone.depth && range_of(outer.zone).contains(range_of(zone));
        if (holds && outer.path.size() < max_zone_depth && (!parent || rank(outer.zone) >= rank(parent->zone)))
            parent = &outer;
    }
    return parent;
}

void visit_gpu_zone(const RunningGpuZone& running, ZoneWalk::Visitor& visitor) {
    for (const SiteId site : running.path) {
        visitor.enter(site, running.zone.start);  // its parents began no later
    }
    const GpuZone& zone = running.zone;
    visitor.leave({zone.site, zone.start, zone.end, zone.self, zone.depth});
    for (std::size_t depth = running.path.size() - 1; depth-- > 0;) {
        visitor.leave({.site = running.path[depth], .state = ZoneState::open});
    }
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
            if (blocks[index]->range().overlaps(scope.by_submit ? reach : scope.range))
                steps_.push_back({&*blocks[index]});
        }
        // A GPU zone's parent may be in the block before, so a context is not divided.
        part_ends.push_back(steps_.size());
    }
    const std::size_t step = std::max(least_blocks_in_part, steps_.size() / most_parts + 1);
    for (std::size_t first = 0; !scope.is_gpu && first < steps_.size(); first += step) {
        part_ends.push_back(std::min(first + step, steps_.size()));
    }
    std::size_t first = 0;
    for (const std::size_t end : part_ends) {
        if (end > first) parts_.emplace_back(steps_.data() + first, end - first);
        first = end;
    }
}

void ZoneWalk::list_track(const Snapshot& snapshot, std::uint32_t track, std::optional<SiteId> site) {
    const TrackBlocks blocks(snapshot, TrackId{track}, scope_.range);
    std::vector<Zone> last_edges;  // of the block before, if that is walked
    for (std::size_t index = 0; index < blocks.size() && !stop_.stop_requested(); ++index) {
        const ZoneDecoder decoder(blocks[index]);
        std::vector<Zone> edges = decoder.edges();
        if (!last_edges.empty()) steps_.back().carried_on = count_carried_on(last_edges, edges);
        last_edges.clear();
        if (site && !lists_site(decoder, edges, *site)) continue;
        steps_.push_back({&blocks[index]});
        last_edges = std::move(edges);
    }
}

void ZoneWalk::walk_gpu(std::span<const Step> steps, Visitor& visitor) const {
    // Blocks can overlap in time, so a zone that has ended may still have children in the next one.
    std::vector<RunningGpuZone> reaching_next;
    for (const Step& step : steps) {
        if (stop_.stop_requested()) return;
        const Time next_start = &step == &steps.back() ? max_time : (&step + 1)->block->range().start;
        std::vector<RunningGpuZone> running = reaching_next;
        std::erase_if(reaching_next, [&](const RunningGpuZone& other) { return other.zone.end < next_start; });
        std::vector<GpuZone> zones = decode_records<GpuZone>(*step.block);
        std::ranges::stable_sort(zones, {}, [](const GpuZone& zone) { return std::pair(zone.start, zone.depth); });
        for (const GpuZone& zone : zones) {
            std::erase_if(running, [&](const RunningGpuZone& other) { return other.zone.end < zone.start; });
            if (running.size() > max_zone_depth) running.erase(running.begin());
            const RunningGpuZone* parent = find_gpu_parent(running, zone);
            RunningGpuZone begun{zone, parent ? parent->path : std::vector<SiteId>()};
            begun.path.push_back(zone.site);
            const bool is_submitted = zone.submitted_at > scope_.range.start && zone.submitted_at <= scope_.range.end;
            if (scope_.by_submit ? is_submitted : scope_.range.overlaps(range_of(zone))) visit_gpu_zone(begun, visitor);
            if (zone.end >= next_start && reaching_next.size() < max_zone_depth) reaching_next.push_back(begun);
            running.push_back(std::move(begun));
        }
    }
}

void ZoneWalk::walk(std::size_t part, Visitor& visitor) const {
    const std::span<const Step> steps = parts_[part];
    visitor.stream = steps.front().block->series().stream;
    if (scope_.is_gpu) return walk_gpu(steps, visitor);
    for (const Step& step : steps) {
        if (stop_.stop_requested()) return;
        visitor.stream = step.block->series().stream;
        visitor.carried_on = step.carried_on;
        ZoneDecoder(*step.block).read_nesting(visitor);
    }
}

}  // namespace visor
