#include "worker/queries/find_zone.hpp"

#include <mutex>

#include "worker/parallel.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

constexpr std::size_t longest_group_text = 256;

using GroupMap = std::map<ZoneGroupKey, ZoneGroup>;  // the values' own keys are set last

void set_text(std::string& text, const Annotation& annotation) {
    const std::string& own = annotation.text.empty() ? annotation.name : annotation.text;
    if (own.empty() && annotation.value) {
        text = std::to_string(*annotation.value);
    } else {
        text.assign(own, 0, longest_group_text);
    }
}

void add_to_group(ZoneGroup& group, const ZoneGroup& more) {
    group.count += more.count;
    group.total = std::min(group.total + more.total, max_time);
    group.max = std::max(group.max, more.max);
}

bool is_worse(const FoundZone& a, const FoundZone& b) {
    return std::tie(b.time, a.range.start, a.about.stream, a.depth) <
           std::tie(a.time, b.range.start, b.about.stream, b.depth);
}

// What has been found in some of the zones.
struct Findings {
    TimeTally all;
    TimeTally chosen;  // empty if the search chooses all
    ZoneGroup in_band;
    GroupMap groups;
    bool lost_groups = false;
    Time least_for_group = 0;  // a new one needs a zone this bad to be among those kept
    std::vector<FoundZone> worst;
    Time least_for_worst = 0;

    // Which groups remain does not depend on the order of the zones, but their counts do.
    void limit_groups(std::size_t most) {
        if (groups.size() <= most) return;
        lost_groups = true;
        std::vector<GroupMap::iterator> order;
        for (auto group = groups.begin(); group != groups.end(); ++group) {
            order.push_back(group);
        }
        std::ranges::stable_sort(order, std::greater(), [](GroupMap::iterator group) { return group->second.max; });
        least_for_group = order[most]->second.max;
        for (const GroupMap::iterator group : std::span(order).subspan(most)) {
            groups.erase(group);
        }
    }

    void limit_worst(std::size_t most) {
        std::ranges::sort(worst, is_worse);
        if (worst.size() <= most) return;
        least_for_worst = worst[most].time;
        worst.resize(most);
    }

    void add(const Findings& other, const ZoneSearch& search) {
        all.add(other.all);
        chosen.add(other.chosen);
        add_to_group(in_band, other.in_band);
        for (const auto& [key, group] : other.groups) {
            add_to_group(groups[key], group);
        }
        lost_groups |= other.lost_groups;
        limit_groups(search.most_groups);
        worst.insert(worst.end(), other.worst.begin(), other.worst.end());
        limit_worst(search.most_worst);
    }
};

class ZoneFinder final : public ZoneWalk::Visitor {
public:
    // With `only_groups`, it counts those and no others.
    ZoneFinder(const ZoneWalk& walk, const ZoneSearch& search, const GroupMap* only_groups)
        : walk_(walk), search_(search), adds_groups_(only_groups == nullptr) {
        if (only_groups) findings.groups = *only_groups;
    }

    void enter(SiteId site, Time /*start*/) override { sites_[++depth_] = site; }

    void leave(const Zone& zone) override {
        --depth_;
        if (zone.site == search_.site && walk_.counts(zone)) take(zone);
    }

    Findings findings;

private:
    void take(const Zone& zone) {
        const Time time = std::clamp<Time>(search_.by_self ? zone.self : zone.end - zone.start, 0, max_time);
        findings.all.add(time);
        if (search_.band && !search_.band->contains(time)) return;
        if (search_.grouping == ZoneGrouping::stream) key_.stream = stream;
        if (search_.grouping == ZoneGrouping::parent) key_.parent = sites_[depth_];
        if (search_.grouping == ZoneGrouping::text) set_text(key_.text, zone.annotation);
        count_in_group(time);
        if (search_.group && key_ != *search_.group) return;
        if (search_.band || search_.group) findings.chosen.add(time);

        if (time < findings.least_for_worst) return;
        FoundZone& found =
            findings.worst.emplace_back(FoundZone{time, {zone.start, zone.end}, zone.depth, {stream, sites_[depth_]}});
        set_text(found.about.text, zone.annotation);
        if (findings.worst.size() > 2 * search_.most_worst) findings.limit_worst(search_.most_worst);
    }

    void count_in_group(Time time) {
        const ZoneGroup one{{}, 1, time, time};
        add_to_group(findings.in_band, one);
        if (!latest_ || latest_->first != key_) {
            auto group = findings.groups.find(key_);
            if (group == findings.groups.end()) {
                if (!adds_groups_ || time < findings.least_for_group) return;
                if (findings.groups.size() > 2 * search_.most_groups) findings.limit_groups(search_.most_groups);
                group = findings.groups.try_emplace(key_).first;
            }
            latest_ = &*group;
        }
        add_to_group(latest_->second, one);
    }

    const ZoneWalk& walk_;
    const ZoneSearch& search_;
    bool adds_groups_;
    std::array<SiteId, max_zone_depth + 1> sites_{};  // of the open zones, from 1
    std::uint32_t depth_ = 0;
    ZoneGroupKey key_;
    GroupMap::value_type* latest_ = nullptr;
};

Findings gather_findings(const ZoneWalk& walk, const ZoneSearch& search, const GroupMap* only_groups) {
    Findings findings;
    std::mutex mutex;
    parallel_for(walk.parts(), [&](std::size_t part) {
        ZoneFinder finder(walk, search, only_groups);
        walk.walk(part, finder);
        const std::lock_guard lock(mutex);
        findings.add(finder.findings, search);
    });
    return findings;
}

// GPU zones that overlap are drawn deeper than they nest.
void set_gpu_lane(const Snapshot& snapshot, SiteId site, FoundZone& found) {
    const Time start = found.range.start;
    for (const GpuZone& zone : gpu_zones_in(snapshot, GpuContextId{found.about.stream}, {start, start})) {
        if (zone.site == site && TimeRange{zone.start, zone.end} == found.range) found.depth = zone.depth;
    }
}

}  // namespace

FoundZones find_zones(const Snapshot& snapshot, const ZoneSearch& search, const std::stop_token& stop) {
    const ZoneWalk walk(snapshot, search.scope, search.site, stop);
    Findings findings = gather_findings(walk, search, nullptr);
    if (findings.lost_groups) {
        // Some were dropped and taken up again, so all are counted anew.
        for (auto& [key, group] : findings.groups) {
            group = {};
        }
        findings.groups = gather_findings(walk, search, &findings.groups).groups;
    }

    const bool chooses = search.band || search.group;
    FoundZones found{findings.all.spread()};
    found.chosen = chooses ? findings.chosen.spread() : found.all;
    found.histogram = findings.all.histogram(chooses ? findings.chosen : findings.all, search.bins);
    found.in_other_groups = findings.in_band.count;
    found.total_of_other_groups = findings.in_band.total;
    for (const auto& [key, group] : findings.groups) {
        found.groups.push_back({key, group.count, group.total, group.max});
        found.in_other_groups -= group.count;
        found.total_of_other_groups = std::max<Time>(0, found.total_of_other_groups - group.total);
    }
    std::ranges::stable_sort(found.groups, std::greater(), &ZoneGroup::total);
    found.worst = std::move(findings.worst);
    for (FoundZone& zone : found.worst) {
        if (search.scope.is_gpu && !stop.stop_requested()) set_gpu_lane(snapshot, search.site, zone);
    }
    return found;
}

}  // namespace visor
