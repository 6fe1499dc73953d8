// Random zones go through the writer, the collector and the encoder. What the queries then say is
// compared with the plain list of those zones.

#include <random>

#include <gtest/gtest.h>

#include "tests/worker/rig.hpp"
#include "worker/blocks/zone_decoder.hpp"
#include "worker/parallel.hpp"
#include "worker/queries/lanes.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

struct Shape {
    const char* name;
    int events;
    int sites;
    std::size_t depth;
    int one_seal_in;
    int one_annotation_in;
};

std::ostream& operator<<(std::ostream& out, const Shape& shape) {
    return out << shape.name;
}

class RandomTrack : public testing::TestWithParam<Shape> {
protected:
    void SetUp() override {
        const Shape& shape = GetParam();
        std::vector<SiteId> sites(shape.sites);
        for (std::size_t index = 0; index < sites.size(); ++index) {
            sites[index] = rig.site("site " + std::to_string(index));
        }
        Time time = 0;
        for (int event = 0; event < shape.events; ++event) {
            time += step();
            if (open.size() < shape.depth && (open.empty() || below(2) == 0)) {
                begin(sites[below(shape.sites)], time);
            } else {
                end(time);
            }
            if (!open.empty() && below(shape.one_annotation_in) == 0) annotate(open[below(std::ssize(open))], time);
            if (below(3000) == 0) rig.collect();
            if (below(shape.one_seal_in) == 0) {
                rig.collect();
                rig.collector->seal();
            }
        }
        rig.at(time += 1000);
        for (; !open.empty(); open.pop_back()) {
            close_top(time);
            zones[open.back()].state = ZoneState::open;
        }
        snapshot = rig.live();
    }

    Time below(Time limit) { return static_cast<Time>(random() % limit); }

    // Mostly short, with some around each limit of the encoding.
    Time step() {
        const Time kind = below(2000);
        if (kind == 0) return below(50 * ms);
        if (kind < 10) return zone_format::two_byte_limit - 2 + below(4);
        if (kind < 50) return zone_format::one_byte_limit - 2 + below(4);
        return 1 + below(kind < 1000 ? 100 : 2000);
    }

    void begin(SiteId site, Time time) {
        rig.begin(writer, site, time);
        zones.push_back({site, time, 0, 0, static_cast<std::uint32_t>(open.size())});
        open.push_back(zones.size() - 1);
    }

    void close_top(Time time) {
        Zone& zone = zones[open.back()];
        zone.end = time;
        zone.self += time - zone.start;
        if (open.size() > 1) zones[open[open.size() - 2]].self -= time - zone.start;
    }

    void end(Time time) {
        rig.end(writer, zones[open.back()].site, time);
        close_top(time);
        open.pop_back();
    }

    void annotate(std::size_t index, Time time) {
        const SiteId site = zones[index].site;
        const auto innermost =
            std::find_if(open.rbegin(), open.rend(), [&](auto at) { return zones[at].site == site; });
        Annotation& annotation = zones[*innermost].annotation;
        annotation.name = "name " + std::to_string(time);
        annotation.value = -time;
        rig.put(writer, ZoneNameEvent{site}, time, annotation.name);
        rig.put(writer, ZoneValueEvent{site, -time}, time);
    }

    // From a few nanoseconds to the whole recording.
    TimeRange random_range() {
        const Time start = zones[below(std::ssize(zones))].start + below(3) - 1;
        return {start, start + (rig.now >> below(28))};
    }

    std::vector<Zone> overlapping(TimeRange range) const {
        std::vector<Zone> found;
        std::ranges::copy_if(zones, std::back_inserter(found),
                             [&](auto& zone) { return range.overlaps(range_of(zone)); });
        return found;
    }

    std::mt19937_64 random{1};
    Rig rig;
    Writer& writer = rig.thread();
    std::vector<Zone> zones;  // in order of start
    std::vector<std::size_t> open;
    SnapshotPtr snapshot;
};

TEST_P(RandomTrack, ComeBackExactly) {
    EXPECT_EQ(zones_in(*snapshot, writer.track(), always), zones);
    for (int attempt = 0; attempt < 10; ++attempt) {
        const TimeRange range = random_range();
        ASSERT_EQ(zones_in(*snapshot, writer.track(), range), overlapping(range));
        const Zone& zone = zones[below(std::ssize(zones))];
        ASSERT_EQ(zone_at(*snapshot, writer.track(), zone.depth, zone.start), zone);
    }
    EXPECT_EQ(zones_in(*rig.finish(), writer.track(), always), zones);
}

TEST_P(RandomTrack, HaveTheStatisticsOfThePlainList) {
    for (int attempt = 0; attempt < 8; ++attempt) {
        const TimeRange range = attempt == 0 ? always : random_range();
        std::map<SiteId, Summary> expected;
        std::uint64_t count = 0;
        for (const Zone& zone : zones) {
            if (zone.state != ZoneState::whole || !range.contains(range_of(zone))) continue;
            expected[zone.site].add(zone.end - zone.start, zone.self);
            ++count;
        }
        const ZoneStatistics statistics = zone_statistics(*snapshot, range);
        EXPECT_EQ(statistics.zones_per_track.at(writer.track()), count);
        ASSERT_EQ(statistics.sites.size(), expected.size());
        for (const SiteStatistics& site : statistics.sites) {
            const auto fields = [](const Summary& s) {
                return std::tie(s.count, s.total, s.self, s.min, s.max, s.histogram);
            };
            ASSERT_EQ(fields(site.summary), fields(expected[site.site]));
            ASSERT_NEAR(site.summary.sum_of_squares / expected[site.site].sum_of_squares, 1, 1e-9);
        }
    }
}

// The strips must be runs of consecutive zones that together have all those in the range.
void check_lane(const Lane& strips, const std::vector<const Zone*>& zones, TimeRange range, Time resolution) {
    const auto first = std::ranges::find_if(zones, [&](const Zone* zone) { return zone->end >= range.start; });
    auto next = strips.empty() ? first : std::ranges::lower_bound(zones, strips.front().start, {}, &Zone::start);
    ASSERT_LE(next - first, 0);
    for (const Strip& strip : strips) {
        ASSERT_LE(strip.count, zones.end() - next);
        const std::span run(next, strip.count);
        next += strip.count;
        const auto length = [](const Zone* zone) { return zone->end - zone->start; };
        const Zone* longest = *std::ranges::max_element(run, {}, length);
        Time busy = 0;
        for (const Zone* zone : run) {
            busy += length(zone);
        }
        ASSERT_EQ(
            std::tuple(strip.start, strip.end, strip.busy, strip.longest, strip.site, strip.state),
            std::tuple(run.front()->start, run.back()->end, busy, length(longest), longest->site, longest->state));
        ASSERT_TRUE(strip.count == 1 || strip.end - strip.start <= 2 * resolution);
        if (strip.longest > resolution) {
            ASSERT_EQ(strip.count, 1U);
            ASSERT_EQ(strip.name ? *strip.name : "", longest->annotation.name);
        }
    }
    ASSERT_TRUE(next == zones.end() || (*next)->start > range.end);
    ASSERT_LE(std::ssize(strips), 4 * (range.length() / resolution + 3));
}

TEST_P(RandomTrack, AreAllInTheLanesAtAnyZoom) {
    std::vector<std::vector<const Zone*>> by_depth(GetParam().depth);
    for (const Zone& zone : zones) {
        by_depth[zone.depth].push_back(&zone);
    }
    // The smaller indexes one block at a time and soon evicts; the larger indexes several at once.
    constexpr std::size_t budgets[] = {std::size_t{6} << 20, std::size_t{24} << 20};
    LaneCache caches[] = {LaneCache(budgets[0]), LaneCache(budgets[1])};
    use_cores(3);
    for (int attempt = 0; attempt < 20; ++attempt) {
        const TimeRange range = attempt < 4 ? snapshot->range : random_range();
        const Time resolution = 1 + range.length() / (attempt % 2 == 0 ? 500 : 4);
        for (const int size : {0, 1}) {
            Lanes lanes = track_lanes(*snapshot, caches[size], writer.track(), range, resolution);
            ASSERT_LE(lanes.size(), by_depth.size());
            lanes.resize(by_depth.size());
            for (std::size_t depth = 0; depth < lanes.size(); ++depth) {
                ASSERT_NO_FATAL_FAILURE(check_lane(lanes[depth], by_depth[depth], range, resolution));
            }
            ASSERT_LE(caches[size].bytes(), budgets[size]);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Shapes, RandomTrack,
                         testing::Values(Shape{"full blocks", 150'000, 12, 6, 1'000'000, 5000},
                                         Shape{"many sites", 80'000, 20'000, 10, 1'000'000, 1000},
                                         Shape{"deep", 20'000, 300, 200, 2000, 20},
                                         Shape{"tiny blocks", 2000, 3, 5, 4, 3}));

TEST(ZoneBlocks, ADenseBlockAnswersFromItsSummariesAndOutline) {
    Rig rig;
    Writer& writer = rig.thread();
    const SiteId site = rig.site("step");
    for (Time time = 0; time < 2 * ms; time += 100) {
        rig.zone(writer, site, time, time + 60);
    }
    const SnapshotPtr snapshot = rig.finish();
    const Block& block = *snapshot->blocks({BlockType::zones, raw(writer.track())})[0];
    std::uint64_t count = 0;
    EXPECT_TRUE(ZoneDecoder(block).read_summaries([&](SiteId, const Summary& summary) { count += summary.count; }));
    EXPECT_EQ(count, 20'000U);
    EXPECT_EQ(ZoneDecoder(block).outline(ms).size(), 10U);
    EXPECT_TRUE(ZoneDecoder(block).outline(1000).empty());
    EXPECT_LT(block.stored().size(), 10'000U);
}

TEST(ZoneBlocks, ABlockIsSealedBeforeItsSitesOutgrowTheTags) {
    Rig rig;
    Writer& writer = rig.thread();
    constexpr Time count = zone_format::max_sites + 100;
    for (Time index = 0; index < count; ++index) {
        rig.zone(writer, rig.site(std::to_string(index)), 10 * index, 10 * index + 5);
    }
    const SnapshotPtr snapshot = rig.finish();
    const std::vector<Zone> zones = zones_in(*snapshot, writer.track(), always);
    ASSERT_EQ(std::ssize(zones), count);
    for (const Zone& zone : zones) {
        ASSERT_EQ(snapshot->site(zone.site).name, std::to_string(zone.start / 10));
    }
}

}  // namespace
}  // namespace visor
