// Find zone, call trees and frame statistics, against brute force over the zones that were put in.
#include <numeric>
#include <random>

#include <gmock/gmock.h>

#include "tests/support/synthetic_recording.hpp"
#include "worker/parallel.hpp"
#include "worker/queries/call_tree.hpp"
#include "worker/queries/find_zone.hpp"
#include "worker/queries/frame_report.hpp"
#include "worker/queries/frame_work.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

using CallPath = std::vector<SiteId>;
using TimesByPath = std::map<CallPath, CallTimes>;

struct KnownZone {
    CallPath path;
    std::uint32_t stream = 0;
    int parent = -1;
    TimeRange range;
    Time not_self = 0;
    ZoneState state = ZoneState::open;
    std::string text;

    Time self() const { return range.length() - not_self; }
};

TimeSpread spread_by_sorting(std::vector<Time> times) {
    if (times.empty()) return {};
    std::ranges::sort(times);
    const auto count = static_cast<double>(times.size());
    const Time total = std::accumulate(times.begin(), times.end(), Time{0});
    double squares = 0;
    for (const Time time : times) {
        squares += std::pow(static_cast<double>(time) - static_cast<double>(total) / count, 2);
    }
    const auto rank = [&](double per_mille) {
        return times[static_cast<std::size_t>(std::ceil(count * per_mille / 1000)) - 1];
    };
    return {times.size(),
            total,
            total / std::ssize(times),
            std::llround(std::sqrt(squares / count)),
            times.front(),
            times.back(),
            rank(500),
            rank(900),
            rank(990),
            rank(999)};
}

void expect_spread(TimeSpread spread, const std::vector<Time>& times) {
    const TimeSpread expected = spread_by_sorting(times);
    EXPECT_LE(std::abs(std::exchange(spread.deviation, expected.deviation) - expected.deviation), 1);
    EXPECT_EQ(spread, expected);
}

void expect_bins(const TimeHistogram& histogram, const std::vector<std::uint64_t>& counts, std::vector<Time> times) {
    std::ranges::sort(times);
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        const TimeRange range = histogram.bin(bin);
        EXPECT_EQ(counts[bin],
                  std::ranges::upper_bound(times, range.end) - std::ranges::lower_bound(times, range.start));
    }
    EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), std::size_t{0}), times.size());
}

TimesByPath by_path(const CallTree& tree) {
    TimesByPath times;
    std::vector<CallPath> paths(tree.nodes.size());
    for (std::size_t index = 1; index < tree.nodes.size(); ++index) {
        const CallNode& node = tree.nodes[index];
        paths[index] = paths[node.parent];
        paths[index].push_back(node.site);
        EXPECT_TRUE(times.emplace(paths[index], node).second);
        EXPECT_LT(index - tree.nodes[node.parent].first_child, tree.nodes[node.parent].children);
        EXPECT_TRUE(std::ranges::is_sorted(tree.children_of(node), std::greater(), &CallNode::width));
    }
    return times;
}

// Three tracks in many small blocks, with recursion, zones of no length, cut and open ones, and time that
// belongs to no zone, as while a fiber is suspended; and a GPU context whose submits overlap.
class RandomZones : public testing::TestWithParam<int> {
protected:
    RandomZones() {
        use_cores(3);
        for (const char* name : {"a", "b", "c", "d"}) {
            sites.push_back(recording.site(name));
        }
        for (std::uint32_t track = 1; track <= 3; ++track) {
            add_track(track);
        }
        const GpuContextId context = recording.gpu_context({});
        for (Time time = 0; time < last_time - 30'000; time += 20'000) {
            add_gpu_zone(context, -1, {time, time + 1 + below(29'000)}, std::max<Time>(0, time - 5000));
        }
        snapshot = recording.history().publish(recording.builder().tails(last_time), last_time, {});
    }
    ~RandomZones() override { use_cores(1); }

    Time below(Time limit) { return static_cast<Time>(random() % limit); }

    static int add_known(std::vector<KnownZone>& list, int parent, SiteId site, std::uint32_t stream, Time start) {
        CallPath path = parent < 0 ? CallPath() : list[parent].path;
        path.push_back(site);
        list.push_back({path, stream, parent, {start, max_time}});
        return static_cast<int>(list.size()) - 1;
    }

    void add_track(std::uint32_t track) {
        ZoneEncoder& encoder = recording.builder().add_track({TrackId{track}, "thread"}, 0);
        int open = -1;
        Time now = 0;
        for (int event = 0; event < 2000; ++event) {
            const Time before = std::exchange(now, now + (below(4) == 0 ? 0 : below(2000)));
            if (open >= 0 && below(20) == 0) {
                encoder.exclude({before, now});
                cpu[open].not_self += now - before;
            } else if (below(7) >= encoder.depth()) {
                open = add_known(cpu, open, sites[below(4)], track, now);
                encoder.begin(cpu[open].path.back(), now);
            } else {
                KnownZone& zone = cpu[open];
                zone.range.end = now;
                zone.state = below(15) == 0 ? ZoneState::cut : ZoneState::whole;
                if (below(2) == 0) zone.text = "text " + std::to_string(below(60));
                encoder.annotation_at(encoder.depth() - 1).text = zone.text;
                encoder.end(now, zone.state);
                open = zone.parent;
                if (open >= 0) cpu[open].not_self += zone.range.length();
            }
            if (below(25) == 0) encoder.seal();
        }
        last_time = std::max(last_time, now);
    }

    void add_gpu_zone(GpuContextId context, int parent, TimeRange range, Time submitted_at) {
        const int index = add_known(gpu, parent, sites[below(4)], raw(context), range.start);
        const auto depth = static_cast<std::uint32_t>(gpu[index].path.size() - 1);
        const Time child = depth < 3 && below(3) > 0 ? range.length() / 3 : 0;
        gpu[index] = {gpu[index].path, raw(context), parent, range, 2 * child, ZoneState::whole};
        recording.add(
            context,
            {gpu[index].path.back(), range.start, range.end, gpu[index].self(), depth, {}, 0, {}, submitted_at});
        if (below(30) == 0) recording.builder().seal({BlockType::gpu_zones, raw(context)});
        if (child == 0) return;
        add_gpu_zone(context, index, {range.start, range.start + child}, submitted_at);
        add_gpu_zone(context, index, {range.end - child, range.end}, submitted_at);
    }

    std::vector<ZoneScope> scopes() {
        std::vector<ZoneScope> list{{snapshot->range}, {snapshot->range, true}, {snapshot->range, false, false, 2}};
        for (const Time length : {last_time / 2, last_time / 20, last_time / 100}) {
            const Time start = below(last_time - length);
            list.push_back({{start, start + length}});
            list.push_back({{start, start + length}, true});
        }
        return list;
    }

    static bool counts(const KnownZone& zone, const ZoneScope& scope) {
        return zone.state == ZoneState::whole && scope.range.contains(zone.range) &&
               (scope.stream == 0 || scope.stream == zone.stream);
    }

    TimesByPath top_down(const ZoneScope& scope) const {
        const std::vector<KnownZone>& zones = scope.is_gpu ? gpu : cpu;
        TimesByPath times;
        for (const KnownZone& zone : zones) {
            if (counts(zone, scope)) {
                CallTimes& sum = times[zone.path];
                sum = {sum.count + 1, sum.total + zone.range.length(), sum.self + zone.self(), sum.partial};
            } else if (const Time part = scope.range.within(zone.range).length(); part > 0) {
                if (scope.stream == 0 || scope.stream == zone.stream) times[zone.path].partial += part;
            }
        }
        for (const auto& [path, sum] : TimesByPath(times)) {
            for (auto end = path.begin() + 1; end != path.end(); ++end) {
                times[CallPath(path.begin(), end)];
            }
        }
        return times;
    }

    // Where the timeline draws it.
    std::uint32_t lane_of(const KnownZone& zone, bool is_gpu) const {
        if (!is_gpu) return static_cast<std::uint32_t>(zone.path.size() - 1);
        const std::vector<GpuZone> drawn = gpu_zones_in(*snapshot, GpuContextId{zone.stream}, zone.range);
        const auto is_it = [&](const GpuZone& other) { return TimeRange{other.start, other.end} == zone.range; };
        return drawn.at(std::ranges::find_if(drawn, is_it) - drawn.begin()).depth;
    }

    void check_search(const ZoneSearch& search) const {
        std::vector<Time> all;
        std::vector<Time> chosen;
        std::vector<FoundZone> worst;
        std::map<ZoneGroupKey, ZoneGroup> groups;
        for (const KnownZone& zone : search.scope.is_gpu ? gpu : cpu) {
            if (zone.path.back() != search.site || !counts(zone, search.scope)) continue;
            const Time time = all.emplace_back(search.by_self ? zone.self() : zone.range.length());
            if (search.band && !search.band->contains(time)) continue;
            const SiteId parent = zone.parent < 0 ? SiteId::none : zone.path.rbegin()[1];
            const ZoneGroupKey key =
                std::array<ZoneGroupKey, 3>{{{zone.stream}, {0, parent}, {0, {}, zone.text}}}[raw(search.grouping)];
            ZoneGroup& group = groups[key];
            group = {key, group.count + 1, group.total + time, std::max(group.max, time)};
            if (search.group && search.group != key) continue;
            chosen.push_back(time);
            worst.push_back({time, zone.range, lane_of(zone, search.scope.is_gpu), {zone.stream, parent, zone.text}});
        }
        const FoundZones found = find_zones(*snapshot, search);
        expect_spread(found.all, all);
        expect_spread(found.chosen, chosen);
        expect_bins(found.histogram, found.histogram.all, all);
        expect_bins(found.histogram, found.histogram.chosen, chosen);

        std::ranges::sort(chosen, std::greater());
        ASSERT_EQ(found.worst.size(), std::min(search.most_worst, worst.size()));
        for (std::size_t index = 0; index < found.worst.size(); ++index) {
            EXPECT_EQ(found.worst[index].time, chosen[index]);
            EXPECT_GT(std::ranges::count(worst, found.worst[index]), 0);
        }

        ASSERT_EQ(found.groups.size(), std::min(search.most_groups, groups.size()));
        EXPECT_TRUE(std::ranges::is_sorted(found.groups, std::greater(), &ZoneGroup::total));
        for (const ZoneGroup& group : found.groups) {
            EXPECT_EQ(group, groups[group.key]);
            groups.erase(group.key);
        }
        ZoneGroup rest;
        for (const auto& [key, group] : groups) {
            rest = {{}, rest.count + group.count, rest.total + group.total};
            EXPECT_LE(group.max, std::ranges::min(found.groups, {}, &ZoneGroup::max).max);
        }
        EXPECT_EQ(found.in_other_groups, rest.count);
        EXPECT_EQ(found.total_of_other_groups, rest.total);
    }

    std::mt19937_64 random{static_cast<std::uint64_t>(GetParam())};
    SyntheticRecording recording;
    std::vector<SiteId> sites;
    std::vector<KnownZone> cpu;
    std::vector<KnownZone> gpu;
    Time last_time = 0;
    SnapshotPtr snapshot;
};

INSTANTIATE_TEST_SUITE_P(, RandomZones, testing::Range(1, 5));

TEST_P(RandomZones, FindZoneEqualsBruteForce) {
    for (const ZoneScope& scope : scopes()) {
        for (const ZoneGrouping grouping : {ZoneGrouping::stream, ZoneGrouping::parent, ZoneGrouping::text}) {
            ZoneSearch search{scope, sites[below(4)], below(2) == 0, grouping};
            search.most_groups = 3;
            search.most_worst = 7;
            check_search(search);
            search.band = TimeRange{200, 200 + below(5000)};
            search.most_groups = 1000;
            check_search(search);
            const FoundZones found = find_zones(*snapshot, search);
            if (!found.groups.empty()) search.group = found.groups.front().key;
            check_search(search);
        }
    }
}

TEST_P(RandomZones, TopDownTreeEqualsBruteForce) {
    for (const ZoneScope& scope : scopes()) {
        const CallTree tree = top_down_tree(*snapshot, scope);
        EXPECT_TRUE(by_path(tree) == top_down(scope));
        EXPECT_FALSE(tree.overflowed);
    }
}

TEST_P(RandomZones, BottomUpTreeCountsRecursionOnce) {
    for (const ZoneScope& scope : scopes()) {
        TimesByPath expected;
        for (const auto& [path, times] : top_down(scope)) {
            for (auto first = path.begin(); first != path.end(); ++first) {
                const bool recurs = std::search(path.begin(), path.end(), first, path.end()) != first;
                CallTimes& sum = expected[CallPath(path.rbegin(), std::make_reverse_iterator(first))];
                sum = {sum.count + times.count, sum.total + (recurs ? 0 : times.total), sum.self + times.self,
                       sum.partial + (recurs ? 0 : times.partial)};
            }
        }
        EXPECT_TRUE(by_path(bottom_up_tree(top_down_tree(*snapshot, scope))) == expected);
    }
}

TEST_P(RandomZones, TreesAgreeWithTheZoneTables) {
    const auto check = [&](const ZoneScope& scope, const std::vector<SiteStatistics>& table) {
        std::map<SiteId, CallTimes> sums;
        for (const auto& [path, times] : by_path(top_down_tree(*snapshot, scope))) {
            if (times.count == 0) continue;
            CallTimes& sum = sums[path.back()];
            sum = {sum.count + times.count, sum.total + times.total, sum.self + times.self};
        }
        EXPECT_EQ(sums.size(), table.size());
        for (const SiteStatistics& row : table) {
            EXPECT_EQ(sums[row.site], (CallTimes{row.summary.count, row.summary.total, row.summary.self}));
        }
    };
    for (const ZoneScope& scope : scopes()) {
        const TimeRange range = scope.range;
        if (scope.stream != 0) continue;
        check(scope, scope.is_gpu ? gpu_zone_statistics(*snapshot, range) : zone_statistics(*snapshot, range).sites);
        check({range, true, true}, submitted_gpu_statistics(*snapshot, {1, range.start, range.end}));
    }
}

TEST_P(RandomZones, TreeThatOverflowsKeepsItsNodesExactAndLosesNoTime) {
    const ZoneScope scope{snapshot->range};
    const CallTree whole = top_down_tree(*snapshot, scope);
    const auto check = [](const CallTree& small, const CallTree& large) {
        EXPECT_TRUE(small.overflowed);
        EXPECT_LE(small.nodes.size(), 2 * 40 + 10);
        TimesByPath all = by_path(large);
        for (const auto& [path, times] : by_path(small)) {
            EXPECT_TRUE(path.back() == SiteId::none || times == all[path]);
        }
    };
    const CallTree small = top_down_tree(*snapshot, scope, {}, 40);
    check(small, whole);
    check(bottom_up_tree(whole, {}, 40), bottom_up_tree(whole));
    const auto all_self = [](const CallTree& tree) {
        return std::transform_reduce(tree.nodes.begin(), tree.nodes.end(), Time{0}, std::plus(),
                                     std::mem_fn(&CallNode::self));
    };
    EXPECT_EQ(all_self(small), all_self(whole));
    EXPECT_EQ(small.nodes[0].width(), whole.nodes[0].width());
}

TEST_P(RandomZones, CancelledQueriesReadNothing) {
    std::stop_source stop;
    stop.request_stop();
    for (const bool is_gpu : {false, true}) {
        EXPECT_EQ(top_down_tree(*snapshot, {snapshot->range, is_gpu}, stop.get_token()).nodes.size(), 1);
        EXPECT_EQ(find_zones(*snapshot, {{snapshot->range, is_gpu}, sites[0]}, stop.get_token()).all.count, 0);
    }
}

TEST(ZoneWalk, SkipsTheBlocksThatLackTheSite) {
    SyntheticRecording recording;
    const TrackId track = recording.track("main");
    const SiteId common = recording.site("common");
    const SiteId rare = recording.site("rare");
    for (Time time = 0; time < 1000; time += 10) {
        recording.zone(track, time == 500 ? rare : common, time, time + 5);
        recording.seal();
    }
    struct : ZoneWalk::Visitor {
        void enter(SiteId site, Time /*start*/) override { entered.push_back(site); }
        void leave(const Zone& /*zone*/) override {}
        std::vector<SiteId> entered;
    } visitor;
    const SnapshotPtr snapshot = recording.publish();
    const ZoneWalk walk(*snapshot, {snapshot->range}, rare, {});
    ASSERT_EQ(walk.parts(), 1);
    walk.walk(0, visitor);
    EXPECT_THAT(visitor.entered, testing::ElementsAre(rare));
}

TEST(CallTree, ZonesAroundAMissingBlockCountOnce) {
    SyntheticRecording recording;
    const TrackId track = recording.track("main");
    const SiteId loop = recording.site("loop");
    const SiteId work = recording.site("work");
    recording.begin(track, loop, 0);
    for (Time time = 100; time <= 400; time += 100) {
        recording.begin(track, work, time);
        recording.builder().seal_until(time + 10);
        recording.end(track, time + 50);
    }
    recording.end(track, 500);
    recording.seal();
    const SnapshotPtr whole = recording.publish();
    const Series series{BlockType::zones, raw(track)};
    ASSERT_EQ(whole->blocks(series).size(), 5);
    Snapshot snapshot = *whole;
    snapshot.series.erase(series);
    for (const std::size_t index : {0, 1, 3, 4}) {
        snapshot.add(whole->blocks(series)[index]);
    }
    // The second "work" is last seen 10 ns after its start.
    const TimesByPath times = by_path(top_down_tree(snapshot, {{0, 500}}));
    EXPECT_TRUE(times == (TimesByPath{{{loop}, {1, 500, 300, 0}}, {{loop, work}, {3, 150, 150, 10}}}));
}

TEST(CallTree, DeepestNestingOfEverNewPathsStaysWithinItsLimit) {
    SyntheticRecording recording;
    const TrackId track = recording.track("main");
    const SiteId sites[] = {recording.site("a"), recording.site("b")};
    std::mt19937_64 random(3);
    Time now = 0;
    for (int stack = 0; stack < 200; ++stack) {
        for (std::uint32_t depth = 0; depth < max_zone_depth; ++depth) {
            recording.begin(track, sites[random() % 2], ++now);
        }
        for (std::uint32_t depth = 0; depth < max_zone_depth; ++depth) {
            recording.end(track, ++now);
        }
    }
    const CallTree down = top_down_tree(*recording.publish(), {{0, now}});
    EXPECT_EQ(down.nodes[0].total, now - 200);
    for (const CallTree& tree : {down, bottom_up_tree(down)}) {
        EXPECT_TRUE(tree.overflowed);
        EXPECT_LE(tree.nodes.size(), 3 * CallTree::usual_limit);
    }
}

TEST(TimeTally, ManyLengthsGetLabelledEstimatesAndExactBins) {
    std::mt19937_64 random(1);
    std::lognormal_distribution<double> lengths(10, 2);
    std::vector<Time> times;
    std::array<TimeTally, 2> parts;
    while (times.size() < TimeTally::most_exact + 2000) {
        const std::size_t part = times.size() < 1000 ? 0 : 1;
        parts[part].add(times.emplace_back(std::llround(lengths(random))));
    }
    TimeTally all = parts[0];
    all.add(parts[1]);
    const TimeSpread spread = all.spread();
    const TimeSpread exact = spread_by_sorting(times);
    EXPECT_TRUE(spread.estimated);
    EXPECT_EQ(std::tie(spread.count, spread.total, spread.min, spread.max),
              std::tie(exact.count, exact.total, exact.min, exact.max));
    for (const auto percentile : {&TimeSpread::p50, &TimeSpread::p90, &TimeSpread::p99, &TimeSpread::p999}) {
        EXPECT_LE(std::abs(spread.*percentile - exact.*percentile), exact.*percentile / 1000);
    }
    std::vector<Time> longest((times.size() + 99) / 100);
    std::ranges::partial_sort_copy(times, longest, std::greater());
    const Time mean = std::accumulate(longest.begin(), longest.end(), Time{0}) / std::ssize(longest);
    EXPECT_LE(std::abs(all.longest_percent() - mean), mean / 1000);
    const TimeHistogram histogram = all.histogram(parts[0], 100);
    expect_bins(histogram, histogram.all, times);
    expect_bins(histogram, histogram.chosen, {times.begin(), times.begin() + 1000});
}

TEST(FrameReport, EqualsBruteForce) {
    std::mt19937_64 random(2);
    const auto below = [&](Time limit) { return static_cast<Time>(random() % limit); };
    SyntheticRecording recording;
    const GpuContextId context = recording.gpu_context({});
    const SiteId pass = recording.site("pass");
    const TimeRange range{one_second, 75 * one_second};
    std::array<std::vector<Time>, 3> times;
    Frame frame;
    while (frame.end < 80 * one_second) {
        frame = {frame.number + 1, frame.end, frame.end + 10 * millisecond + below(10 * millisecond),
                 below(5 * millisecond)};
        recording.add(main_frames, frame);
        const Time gpu = below(4) == 0 ? 0 : 1 + below(20 * millisecond);
        if (gpu > 0)
            recording.add(context, {pass, frame.end, frame.end + gpu, gpu, 0, {}, 0, {}, frame.end - below(2)});
        if (below(300) == 0) recording.seal();
        if (!range.contains({frame.start, frame.end})) continue;
        times[0].push_back(frame.length());
        times[1].push_back(frame.length() - frame.waited);
        if (gpu > 0) times[2].push_back(gpu);
    }
    const SnapshotPtr snapshot = recording.publish();
    const TimeRange band{12 * millisecond, 15 * millisecond};
    for (const FrameMeasure measure : {FrameMeasure::length, FrameMeasure::cpu, FrameMeasure::gpu}) {
        const FrameReport report = survey_frames(*snapshot, {main_frames, range, measure, band});
        std::vector<Time> own = times[raw(measure)];
        std::ranges::sort(own, std::greater());
        expect_spread(report.measures[raw(measure)].spread, own);
        EXPECT_EQ(report.measures[raw(measure)].over_budget,
                  std::ranges::count_if(own, [](Time time) { return time > 17'500'000; }));
        expect_bins(report.histogram, report.histogram.all, own);
        if (measure == FrameMeasure::length) {
            const std::ptrdiff_t slowest = (std::ssize(own) + 99) / 100;
            EXPECT_EQ(report.slowest_percent, std::accumulate(own.begin(), own.begin() + slowest, Time{0}) / slowest);
        }
        std::erase_if(own, [&](Time time) { return !band.contains(time); });
        expect_bins(report.histogram, report.histogram.chosen, own);
        ASSERT_EQ(report.worst.size(), 100);
        for (std::size_t index = 0; index < report.worst.size(); ++index) {
            EXPECT_EQ(measure_of(report.worst[index], measure), own[index]);
        }
    }
    EXPECT_EQ(frames_covered(*snapshot, main_frames, {0, frame.end}), frame.number);
    const auto length = static_cast<double>(frame.length());
    EXPECT_NEAR(frames_covered(*snapshot, main_frames, {frame.start, frame.start + millisecond}), 1e6 / length, 1e-9);
}

}  // namespace
}  // namespace visor
