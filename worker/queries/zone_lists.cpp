#include "worker/queries/zone_lists.hpp"

#include <mutex>

#include "worker/blocks/records.hpp"
#include "worker/parallel.hpp"
#include "worker/queries/track_blocks.hpp"

namespace visor {
namespace {

std::pair<Time, std::uint32_t> place_in_order(const Zone& zone) {
    return {zone.start, zone.depth};
}

class ParentedVisitor final : public ZoneWalk::Visitor {
public:
    using Visit = std::function<void(const Zone&, SiteId parent)>;

    ParentedVisitor(const ZoneWalk& walk, Visit visit) : walk_(walk), visit_(std::move(visit)) {}

    void enter(SiteId site, Time /*start*/) override { open_.push_back(site); }
    void leave(const Zone& zone) override {
        open_.pop_back();
        if (walk_.counts(zone)) visit_(zone, open_.back());
    }

private:
    const ZoneWalk& walk_;
    Visit visit_;
    std::vector<SiteId> open_{SiteId::none};
};

std::vector<SiteStatistics> by_greatest_total(const std::map<SiteId, Summary>& summaries) {
    std::vector<SiteStatistics> sites;
    sites.reserve(summaries.size());
    for (const auto& [site, summary] : summaries) {
        sites.push_back({site, {}, summary});
    }
    std::ranges::stable_sort(sites, std::greater(), [](const SiteStatistics& each) { return each.summary.total; });
    return sites;
}

}  // namespace

void visit_zones(const Snapshot& snapshot, TrackId track, TimeRange range,
                 const std::function<void(const Zone&)>& visit) {
    const TrackBlocks blocks(snapshot, track, range);
    // A zone that spans blocks is known in full only in its last, and is due in its first.
    std::vector<Zone> spanning;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        for (Zone& edge : ZoneDecoder(blocks[index]).edges()) {
            if (edge.state != ZoneState::open) spanning.push_back(std::move(edge));
        }
    }
    std::ranges::copy(blocks.zones_left_open(), std::back_inserter(spanning));
    std::ranges::stable_sort(spanning, {}, place_in_order);

    const auto offer = [&](const Zone& zone) {
        if (range_of(zone).overlaps(range)) visit(zone);
    };
    auto next = spanning.cbegin();
    std::vector<Zone> inner;
    std::vector<const Zone*> order;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        inner.clear();
        ZoneDecoder(blocks[index]).read_inner_zones([&](const Zone& zone) { inner.push_back(zone); });
        order.resize(inner.size());
        std::ranges::transform(inner, order.begin(), [](const Zone& zone) { return &zone; });
        std::ranges::stable_sort(order, {}, [](const Zone* zone) { return place_in_order(*zone); });
        for (const Zone* zone : order) {
            for (; next != spanning.cend() && place_in_order(*next) < place_in_order(*zone); ++next) {
                offer(*next);
            }
            offer(*zone);
        }
    }
    std::for_each(next, spanning.cend(), offer);
}

std::vector<TimeRange> zone_times(const Snapshot& snapshot, const ZoneScope& scope, const std::set<SiteId>& sites) {
    const ZoneWalk walk(snapshot, scope, sites.size() == 1 ? std::optional(*sites.begin()) : std::nullopt, {});
    std::vector<std::vector<TimeRange>> parts(walk.parts());
    parallel_for(walk.parts(), [&](std::size_t part) {
        ParentedVisitor visitor(walk, [&](const Zone& zone, SiteId /*parent*/) {
            if (sites.contains(zone.site)) parts[part].push_back(range_of(zone));
        });
        walk.walk(part, visitor);
    });
    std::vector<TimeRange> times;
    for (std::vector<TimeRange>& part : parts) {
        times.insert(times.end(), part.begin(), part.end());
        part = std::vector<TimeRange>();
    }
    std::ranges::stable_sort(times, {}, [](TimeRange time) { return std::pair(time.start, -time.end); });
    return times;
}

std::vector<SiteStatistics> child_statistics(const Snapshot& snapshot, const ZoneScope& scope,
                                             const std::set<SiteId>& parents) {
    const ZoneWalk walk(snapshot, scope, std::nullopt, {});
    std::mutex mutex;
    std::map<SiteId, Summary> all;
    parallel_for(walk.parts(), [&](std::size_t part) {
        std::map<SiteId, Summary> found;
        ParentedVisitor visitor(walk, [&](const Zone& zone, SiteId parent) {
            if (parents.contains(parent)) found[zone.site].add(zone.end - zone.start, zone.self);
        });
        walk.walk(part, visitor);
        const std::lock_guard lock(mutex);
        for (const auto& [site, summary] : found) {
            all[site].add(summary);
        }
    });
    return by_greatest_total(all);
}

std::vector<SiteStatistics> begun_zone_statistics(const Snapshot& snapshot, TimeRange frame) {
    std::map<SiteId, Summary> found;
    for (const std::uint32_t track : snapshot.streams(BlockType::zones)) {
        visit_zones(snapshot, TrackId{track}, frame, [&](const Zone& zone) {
            if (zone.state != ZoneState::whole || zone.start < frame.start || zone.start == frame.end) return;
            found[zone.site].add(zone.end - zone.start, zone.self);
        });
    }
    return by_greatest_total(found);
}

}  // namespace visor
