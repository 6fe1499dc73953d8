#include <gtest/gtest.h>

#include "tests/worker/rig.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

constexpr std::size_t budget = std::size_t{256} << 10;

class SmallHistory : public testing::Test {
protected:
    // A zone every microsecond, of lengths that do not compress away: about 7 KB a round.
    void play(int rounds) {
        for (int round = 0; round < rounds; ++round) {
            for (int zone = 0; zone < 2500; ++zone, next += 1000) {
                noise = noise * 6364136223846793005U + 1;
                rig.zone(main, step, next, next + static_cast<Time>(noise >> 55));
            }
            rig.collect();
            rig.collector->seal();
        }
    }

    static std::size_t bytes_of(std::initializer_list<SnapshotPtr> snapshots) {
        std::map<std::uint64_t, std::size_t> sizes;
        for (const SnapshotPtr& snapshot : snapshots) {
            for (const auto& [series, blocks] : snapshot->series) {
                for (std::size_t index = 0; index < blocks.size(); ++index) {
                    sizes[blocks[index]->serial()] = blocks[index]->memory_bytes();
                }
            }
        }
        std::size_t bytes = 0;
        for (const auto& [serial, size] : sizes) {
            bytes += size;
        }
        return bytes;
    }

    void expect_whole_range(const Snapshot& snapshot) {
        const Time first = (snapshot.range.start + 999) / 1000;
        const Time last = snapshot.range.end / 1000;
        EXPECT_EQ(zone_statistics(snapshot, snapshot.range).zones_per_track.at(main.track()), last - first + 1);
    }

    Rig rig{std::size_t{1} << 20, budget};
    Writer& main = rig.thread("main");
    const SiteId step = rig.site("step");
    Time next = 0;
    std::uint64_t noise = 1;
};

TEST_F(SmallHistory, KeepsTheNewestZonesWithinItsBudget) {
    play(100);
    const SnapshotPtr snapshot = rig.live();
    EXPECT_LE(bytes_of({snapshot}) + rig.history.cache_bytes(), budget);
    EXPECT_GT(bytes_of({snapshot}), budget * 3 / 4);
    EXPECT_GT(snapshot->range.start, 0);
    EXPECT_EQ(snapshot->overhead.zones, 250'000U);
    expect_whole_range(*snapshot);
}

TEST_F(SmallHistory, NamesAndALongZoneOutliveEviction) {
    Writer& loader = rig.thread("loader");
    rig.begin(loader, rig.site("load level"), 0);
    play(100);
    const SnapshotPtr snapshot = rig.live();
    EXPECT_EQ(snapshot->track(loader.track()).name, "loader");
    const std::vector<Zone> zones = zones_in(*snapshot, loader.track(), snapshot->range);
    ASSERT_EQ(zones.size(), 1U);
    EXPECT_EQ(snapshot->site(zones[0].site).name, "load level");
    EXPECT_EQ(zones[0].start, 0);
}

TEST_F(SmallHistory, ShortLivedThreadsLeaveWithTheirZones) {
    for (int count = 0; count < 2000; ++count) {
        Writer& writer = rig.thread("short");
        rig.zone(writer, step, rig.now, rig.now + 10);
        writer.end();
        rig.collect();
    }
    const SnapshotPtr snapshot = rig.live();
    EXPECT_LT(snapshot->tracks.size(), 500U);
    for (const std::uint32_t track : snapshot->streams(BlockType::zones)) {
        ASSERT_EQ(snapshot->track(TrackId{track}).name, "short");
    }
}

TEST_F(SmallHistory, AFrozenViewKeepsHalfAndCountsAgainstTheBudget) {
    play(50);
    rig.live();
    SnapshotPtr frozen = rig.history.freeze();
    EXPECT_LE(bytes_of({frozen}), budget / 2);
    EXPECT_GT(bytes_of({frozen}), budget / 3);
    EXPECT_EQ(frozen->range.end, rig.now);
    play(50);
    EXPECT_LE(bytes_of({frozen, rig.live()}) + rig.history.cache_bytes(), budget);
    expect_whole_range(*frozen);

    frozen.reset();
    play(50);
    EXPECT_GT(bytes_of({rig.live()}), budget * 3 / 4);
}

}  // namespace
}  // namespace visor
