#include <gmock/gmock.h>

#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "tests/worker/rig.hpp"
#include "worker/file/saver.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/locks.hpp"
#include "worker/queries/memory.hpp"
#include "worker/queries/plots.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::Field;

constexpr std::size_t budget = std::size_t{256} << 10;

TEST(Archive, KeepsSmallBlocksSideBySideWithTheirBytesAndSerials) {
    Archive archive(std::size_t{128} << 20);
    const Series series{BlockType::frames};
    std::vector<BlockPtr> given;
    for (Time second = 0; second < 330; ++second) {
        given.push_back(
            encode_records<Frame>(series, {{.start = second * one_second, .end = (second + 1) * one_second}}));
        ASSERT_TRUE(archive.take(given.back()));
    }
    const std::vector<BlockPtr> kept = archive.blocks(series);
    ASSERT_EQ(kept.size(), given.size());
    int side_by_side = 0;
    for (std::size_t index = 0; index < kept.size(); ++index) {
        const ByteSpan bytes = kept[index]->stored();
        EXPECT_EQ(kept[index]->serial(), given[index]->serial());
        EXPECT_TRUE(std::ranges::equal(bytes, given[index]->stored()));
        side_by_side +=
            index > 0 && kept[index - 1]->stored().data() + kept[index - 1]->stored().size() == bytes.data();
    }
    EXPECT_GT(side_by_side, 300);
}

class SmallHistory : public testing::Test {
protected:
    // A zone every microsecond, of lengths that do not compress away: about 7 KB a round.
    void play(int rounds, int zones = 2500) {
        for (int round = 0; round < rounds; ++round) {
            for (int zone = 0; zone < zones; ++zone, next += 1000) {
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

    static SnapshotPtr saved(const SnapshotPtr& snapshot, std::optional<TimeRange> range = {}) {
        const ScratchFolder folder;
        Saver({}, [](const std::string&, bool) {}).save_now({folder / "saved.visor", snapshot, range});
        return open_capture(folder / "saved.visor");
    }

    // Plays a round and pins it.
    TimeRange hitch(double severity) {
        const Time start = next;
        play(1, 1000);
        const TimeRange range{start, rig.now};
        rig.history.pin(range, severity);
        play(1, 1);
        return range;
    }

    std::uint64_t zones_within(const Snapshot& snapshot, TimeRange range) {
        return zone_statistics(snapshot, range).zones_per_track[main.track()];
    }

    static constexpr int ten_wraps = 10 * budget / 6000;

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

TEST_F(SmallHistory, WhatIsNamedOpenHeldOrAllocatedIsStillRightInASaveAfterTenWraps) {
    Writer& loader = rig.thread("loader");
    const SiteId lock = rig.site("assets");
    const SiteId heap = rig.site("heap", site_in_bytes);
    const SiteId plot = rig.site("enemies");
    rig.builder.set_gpu_context({GpuContextId{1}, "graphics"});
    rig.begin(loader, rig.site("load level"), 0);
    rig.put(loader, SectionEvent{1, 5, true}, 0, "levelcave");
    rig.acquire(loader, lock, 1, 1);
    rig.alloc(loader, heap, 0x10, 100, 2);
    rig.alloc(loader, heap, 0x20, 200, 3);
    play(ten_wraps);
    const Time freed = rig.now;
    rig.free(loader, heap, 0x10, freed);
    rig.put(loader, PlotEvent{plot, 7}, freed);
    play(2);

    const SnapshotPtr snapshot = saved(rig.live());
    ASSERT_GT(snapshot->range.start, freed * 9 / 10);
    EXPECT_EQ(snapshot->track(loader.track()).name, "loader");
    EXPECT_EQ(snapshot->gpu_contexts.at(GpuContextId{1}).info.name, "graphics");
    EXPECT_THAT(plots(*snapshot), ElementsAre(heap, plot));
    EXPECT_EQ(snapshot->site(plot).name, "enemies");
    EXPECT_THAT(zones_in(*snapshot, loader.track(), snapshot->range),
                ElementsAre(Field(&Zone::state, ZoneState::open)));
    EXPECT_THAT(intervals_in<Section>(*snapshot, snapshot->range), ElementsAre(Field(&Section::label, "cave")));
    const std::vector<LockUse> held = lock_uses_in(*snapshot, snapshot->range, false);
    ASSERT_THAT(held, ElementsAre(Field(&LockUse::acquired, 1)));
    EXPECT_EQ(snapshot->site(held[0].site).name, "assets");
    EXPECT_THAT(live_allocations(*snapshot, heap, snapshot->range.start).value(),
                ElementsAre(Field(&Allocation::size, 100), Field(&Allocation::size, 200)));
    EXPECT_THAT(live_allocations(*snapshot, heap, freed).value(), ElementsAre(Field(&Allocation::allocated, 3)));
    EXPECT_EQ(live_allocations(*snapshot, heap, 5), std::nullopt);
}

TEST_F(SmallHistory, APinOutlivesTenWrapsInTheHistoryInAFrozenViewAndInASave) {
    play(3);
    Writer& brief = rig.thread("brief");
    const TrackId brief_track = brief.track();
    rig.zone(brief, step, next + 10, next + 20);
    brief.end();
    const TimeRange pin = hitch(5);
    play(ten_wraps);
    const SnapshotPtr live = rig.live();
    EXPECT_LE(bytes_of({live}) + rig.history.cache_bytes(), budget);
    for (const SnapshotPtr& snapshot : {live, rig.history.freeze(), saved(live), saved(live, pin)}) {
        EXPECT_TRUE(snapshot->knows(pin));
        EXPECT_FALSE(snapshot->knows({pin.start, pin.end + ms}));
        EXPECT_EQ(zones_within(*snapshot, pin), 1000U);
        EXPECT_EQ(snapshot->track(brief_track).name, "brief");
    }
}

TEST_F(SmallHistory, ALoadingScreenDoesNotPushOutAMilderHitchBeforeOrAfterIt) {
    const TimeRange before = hitch(2);
    next += 10 * second;
    play(1);
    for (int count = 0; count < 100; ++count) {
        hitch(100);
    }
    next += 10 * second;
    play(1);
    const TimeRange after = hitch(2);
    play(100);
    const SnapshotPtr snapshot = rig.live();
    EXPECT_EQ(zones_within(*snapshot, before), 1000U);
    EXPECT_EQ(zones_within(*snapshot, after), 1000U);
    EXPECT_LE(bytes_of({snapshot}) + rig.history.cache_bytes(), budget);
}

TEST_F(SmallHistory, APinTooLargeForTheQuotaGoesRatherThanTheOthers) {
    const TimeRange small = hitch(2);
    next += 10 * second;
    play(1);
    const Time start = next;
    play(15);
    rig.history.pin({start, rig.now}, 1000);
    play(100);
    EXPECT_THAT(rig.live()->pins, ElementsAre(small));
}

TEST_F(SmallHistory, ManyRecentPinsLeaveAFrozenViewTheOldestFrames) {
    rig.frame(main, 0);
    rig.frame(main, next = 10);
    play(60);
    for (int count = 0; count < 60; ++count) {
        hitch(2);
    }
    rig.live();
    const SnapshotPtr frozen = rig.history.freeze();
    EXPECT_LE(bytes_of({frozen}), budget / 2);
    EXPECT_EQ(frame_times_in(*frozen, main_frames, always).size(), 1U);
}

TEST(Pins, ABurstKeepsItsWorst) {
    Pins pins;
    pins.add({0, ms}, 400);
    pins.add({second, second + ms}, 20);
    EXPECT_EQ(pins.least_worth_keeping(max_time).start, second);
}

TEST(Pins, ABadHitchOutlastsAMildOneUnlessItIsMuchOlder) {
    for (const Time later : {60 * second, 3600 * second}) {
        Pins pins;
        pins.add({0, ms}, 16);
        pins.add({later, later + ms}, 2);
        EXPECT_EQ(pins.least_worth_keeping(max_time).start, later == 60 * second ? later : 0);
    }
}

TEST_F(SmallHistory, FrameTimesOutliveTheDetailAndTheOldestAreThinnedToTheSlowest) {
    std::uint64_t marks = 0;
    const auto play_frames = [&](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            for (int frame = 0; frame < 20; ++frame) {
                rig.frame(main, next += ++marks == 30 ? 50 * ms : ms + static_cast<Time>(marks % 1000));
            }
            play(1);
        }
    };
    play_frames(60);
    SnapshotPtr snapshot = saved(rig.live());
    RunStatistics run = run_statistics(*snapshot, main_frames);
    EXPECT_LT(frames_in(*snapshot, main_frames, always).size(), marks * 2 / 3);
    EXPECT_EQ(std::tuple(run.frames.count, run.frames.max, run.estimated), std::tuple(marks - 1, 50 * ms, false));

    play_frames(400);
    EXPECT_LE(bytes_of({rig.live()}) + rig.history.cache_bytes(), budget);
    snapshot = saved(rig.live());
    run = run_statistics(*snapshot, main_frames);
    EXPECT_LT(frame_times_in(*snapshot, main_frames, always).size(), marks / 3);
    EXPECT_EQ(std::tuple(run.frames.count, run.frames.max, run.estimated), std::tuple(marks - 1, 50 * ms, true));
    EXPECT_LT(run.range.start, 2 * ms);
}

TEST_F(SmallHistory, ASavedRangeHasItsZonesAndItsMemoryAndLittleElse) {
    const SiteId heap = rig.site("heap", site_in_bytes);
    rig.alloc(main, heap, 0x10, 100, 0);
    play(10);
    const TimeRange range{next + 500'000, next + 1'499'999};
    rig.alloc(rig.thread(), heap, 0x20, 20, range.start + 1);
    play(10);
    rig.free(main, heap, 0x10, next);
    const SnapshotPtr part = saved(rig.live(), range);
    EXPECT_EQ(part->range, range);
    EXPECT_EQ(zones_within(*part, part->range), 1000U);
    EXPECT_LT(bytes_of({part}), bytes_of({rig.live()}) / 5);
    EXPECT_EQ(live_allocations(*part, heap, range.start).value().size(), 1U);
    EXPECT_EQ(live_allocations(*part, heap, range.end).value().size(), 2U);
    EXPECT_THAT(list_of<Pool>(*part), ElementsAre(Field(&Pool::bytes, 120)));
}

}  // namespace
}  // namespace visor
