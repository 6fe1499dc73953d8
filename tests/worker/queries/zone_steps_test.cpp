#include "worker/queries/zone_steps.hpp"

#include <random>

#include <gtest/gtest.h>

#include "tests/support/synthetic_recording.hpp"
#include "worker/queries/zones.hpp"

namespace visor {

void PrintTo(const ZoneSpot& zone, std::ostream* out) {
    *out << "track " << zone.track.stream << ", depth " << zone.depth << ", " << zone.range.start << " to "
         << zone.range.end;
}

namespace {

// Random trees of zones on three threads and a GPU, and the relations that they were made with.
class ZoneSteps : public testing::Test {
protected:
    struct Node {
        ZoneSpot spot;
        std::optional<ZoneSpot> parent;
        std::optional<ZoneSpot> first_child;
    };

    ZoneSteps() {
        for (const char* name : {"a", "b", "c", "d", "e", "rare"}) {
            sites.push_back(recording.site(name));
        }
        for (const char* name : {"one", "two", "three"}) {
            tracks.push_back({BlockType::zones, raw(recording.track(name))});
        }
        tracks.push_back({BlockType::gpu_zones, raw(recording.gpu_context({}))});
        for (const Series track : tracks) {
            for (Time time = 0; time < 40'000; time += static_cast<Time>(random() % 3 * 40)) {
                grow(track, 0, time);
            }
        }
        snapshot = recording.publish();
    }

    // Neighbours often touch, and a child often starts with its parent.
    std::size_t grow(Series track, std::uint32_t depth, Time& time) {
        const bool is_gpu = track.type == BlockType::gpu_zones;
        const SiteId site = random() % 400 == 0 ? sites.back() : sites[random() % 5];
        const Time start = time;
        if (!is_gpu) recording.begin(TrackId{track.stream}, site, start);
        // Blocks of all sizes, with and without outlines. GPU zones arrive a submit at a time.
        if (random() % (is_gpu ? 20 : track.stream * track.stream * 150) == 0 && (!is_gpu || depth == 0)) {
            recording.seal();
        }
        std::vector<std::size_t> children;
        for (auto left = random() % (depth < 3 ? 4 : random() % 30 == 0 ? 2 : 1); left > 0; --left) {
            time += static_cast<Time>(random() % 3);
            children.push_back(grow(track, depth + 1, time));
        }
        time += static_cast<Time>(random() % 8) + (children.empty() ? 1 : 0);
        if (is_gpu) {
            recording.add(GpuContextId{track.stream}, {site, start, time, 0, depth});
        } else {
            recording.end(TrackId{track.stream}, time);
        }
        Node node{{track, site, {start, time}, depth}};
        for (const std::size_t child : children) {
            nodes[child].parent = node.spot;
        }
        if (!children.empty()) node.first_child = nodes[children.front()].spot;
        nodes.push_back(node);
        return nodes.size() - 1;
    }

    std::optional<ZoneSpot> beside(const ZoneSpot& from, bool later, const auto& qualifies) const {
        const auto order = [](const ZoneSpot& at) { return std::tuple(at.range.start, at.track.stream, at.depth); };
        const auto nearer = [&](const ZoneSpot& a, const ZoneSpot& b) {
            return later ? order(a) < order(b) : order(a) > order(b);
        };
        std::optional<ZoneSpot> best;
        for (const Node& node : nodes) {
            if (qualifies(node.spot) && nearer(from, node.spot) && (!best || nearer(node.spot, *best)))
                best = node.spot;
        }
        return best;
    }

    SyntheticRecording recording;
    std::mt19937 random{4};
    std::vector<SiteId> sites;
    std::vector<Series> tracks;
    std::vector<Node> nodes;
    SnapshotPtr snapshot;
};

TEST_F(ZoneSteps, EveryStepAgreesWithTheTreesThatWereRecorded) {
    int rare = 0;
    for (const Node& node : nodes) {
        const ZoneSpot& from = node.spot;
        const bool is_rare = from.site == sites.back() || from.depth > 4;
        if (!is_rare && from.range.start > 0 && from.range.end < 39'990 && random() % 150 != 0) continue;
        rare += is_rare ? 1 : 0;
        SCOPED_TRACE(testing::PrintToString(from));
        const auto is_level = [&](const ZoneSpot& at) { return at.track == from.track && at.depth == from.depth; };
        const auto is_alike = [&](const ZoneSpot& at) {
            return at.site == from.site && at.track.type == from.track.type;
        };
        ASSERT_EQ(step_from(*snapshot, from, ZoneStep::parent), node.parent);
        ASSERT_EQ(step_from(*snapshot, from, ZoneStep::first_child), node.first_child);
        ASSERT_EQ(step_from(*snapshot, from, ZoneStep::next), beside(from, true, is_level));
        ASSERT_EQ(step_from(*snapshot, from, ZoneStep::previous), beside(from, false, is_level));
        ASSERT_EQ(step_from(*snapshot, from, ZoneStep::next_of_site), beside(from, true, is_alike));
        ASSERT_EQ(step_from(*snapshot, from, ZoneStep::previous_of_site), beside(from, false, is_alike));
    }
    EXPECT_GT(rare, 10);
}

TEST_F(ZoneSteps, TheNearestZoneIsTheDeepestRunningOrTheClosestOutermost) {
    for (int round = 0; round < 200; ++round) {
        const Series track = tracks[random() % tracks.size()];
        const Time time = static_cast<Time>(random() % 42'000) - 1000;
        const auto depth = static_cast<std::uint32_t>(random() % 3);
        const auto remoteness = [&](const ZoneSpot& at) {
            const Time distance = std::max({at.range.start - time, time - at.range.end, Time{0}});
            return std::pair(distance, distance == 0 ? -static_cast<int>(at.depth) : static_cast<int>(at.depth));
        };
        std::pair best(max_time, 0);
        for (const Node& node : nodes) {
            if (node.spot.track == track && node.spot.depth <= depth) best = std::min(best, remoteness(node.spot));
        }
        const std::optional<ZoneSpot> found = nearest_zone(*snapshot, track, time, depth);
        ASSERT_TRUE(found);
        ASSERT_EQ(found->track, track);
        ASSERT_EQ(remoteness(*found), best) << time;
    }
}

TEST(ZoneStep, PassesThroughAZoneOfNoLengthAndStopsAtOneThatStillRuns) {
    SyntheticRecording recording;
    const TrackId thread = recording.track("main");
    const SiteId site = recording.site("zone");
    recording.zone(thread, site, 0, 10);
    recording.zone(thread, site, 10, 10);
    recording.begin(thread, site, 10);
    recording.zone(thread, site, 20, 30);
    const SnapshotPtr snapshot = recording.publish();
    const Series track{BlockType::zones, raw(thread)};
    const ZoneSpot first{track, site, {0, 10}};
    const ZoneSpot instant{track, site, {10, 10}};
    const ZoneSpot running{track, site, {10, 30}};
    EXPECT_EQ(step_from(*snapshot, first, ZoneStep::next), instant);
    EXPECT_EQ(step_from(*snapshot, instant, ZoneStep::next), running);
    EXPECT_EQ(step_from(*snapshot, {track, site, {10, 15}}, ZoneStep::next), std::nullopt) << "it has grown";
    EXPECT_EQ(step_from(*snapshot, running, ZoneStep::previous), instant);
    EXPECT_EQ(step_from(*snapshot, instant, ZoneStep::previous), first);
    EXPECT_EQ(zone_at(*snapshot, thread, 0, 10, true).value().end, 10);
    EXPECT_EQ(zone_at(*snapshot, thread, 0, 10).value().end, 30);
    EXPECT_EQ(nearest_zone(*snapshot, {BlockType::zones, 9}, 5, 0), std::nullopt);
}

}  // namespace
}  // namespace visor
