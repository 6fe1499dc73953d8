#include <gmock/gmock.h>

#include "tests/worker/rig.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Kind = FrameEvent::Kind;

class Collecting : public testing::Test {
protected:
    // Writes zones until the pool is spent and one is dropped, and returns how many it wrote.
    int starve(Writer& thread) {
        int count = 0;
        for (; thread.unreported_loss().events == 0; ++count) {
            rig.zone(thread, filler, rig.now + 1, rig.now + 2);
        }
        return count;
    }

    std::vector<std::string> without_filler(const Snapshot& snapshot, TrackId track) {
        std::vector<std::string> zones = described_zones(snapshot, track);
        std::erase_if(zones, [](const std::string& zone) { return zone.starts_with("filler"); });
        return zones;
    }

    static TrackId track_named(const Snapshot& snapshot, std::string_view name) {
        for (const auto& [id, track] : snapshot.tracks) {
            if (track.name == name) return id;
        }
        return TrackId::none;
    }

    static std::vector<std::string> frames(const Snapshot& snapshot, SiteId set = main_frames) {
        std::vector<std::string> lines;
        for (const Frame& frame : frames_in(snapshot, set, always)) {
            lines.push_back(std::to_string(frame.start) + "-" + std::to_string(frame.end));
        }
        return lines;
    }

    Rig rig{2 * Chunk::bytes};
    Writer& main = rig.thread("main");
    const SiteId a = rig.site("a");
    const SiteId b = rig.site("b");
    const SiteId c = rig.site("c");
    const SiteId filler = rig.site("filler");
};

TEST_F(Collecting, AnOpenZoneOnAQuietThreadShowsAtOnceAndGrows) {
    rig.begin(main, a, 100);
    rig.at(500);
    EXPECT_THAT(described_zones(*rig.live(), main.track()), ElementsAre("a 100-500 self 400 depth 0 open"));
    rig.collector->seal();
    rig.at(9 * second);
    EXPECT_THAT(described_zones(*rig.live(), main.track()),
                ElementsAre("a 100-9000000000 self 8999999900 depth 0 open"));
    EXPECT_THAT(zone_statistics(*rig.live(), always).sites, IsEmpty());
}

TEST_F(Collecting, ALossIsCountedAndLaterZonesNestRight) {
    rig.begin(main, a, 0);
    rig.begin(main, b, 0);
    rig.begin(main, b, 0);
    const int written = starve(main);
    const Time loss_start = rig.now;
    rig.end(main, b, ms);
    rig.end(main, b, ms);
    for (int depth = 0; depth < 3; ++depth) {
        rig.begin(main, c, 2 * ms);
    }
    rig.end(main, c, 2 * ms);
    rig.put(main, ThreadNameEvent{}, 2 * ms, "renamed in the gap");
    rig.collect();
    rig.zone(main, b, 3 * ms, 4 * ms);
    rig.end(main, c, 5 * ms);
    rig.end(main, c, 6 * ms);
    rig.zone(main, b, 7 * ms, 8 * ms);
    rig.end(main, a, 9 * ms);
    const SnapshotPtr snapshot = rig.finish();

    const std::vector<Gap> gaps = gaps_in(*snapshot, always);
    ASSERT_EQ(gaps.size(), 1U);
    EXPECT_EQ(gaps[0].track, main.track());
    EXPECT_LE(std::abs(gaps[0].start - loss_start), 1);
    EXPECT_EQ(gaps[0].end, 3 * ms);
    EXPECT_THAT(without_filler(*snapshot, main.track()),
                ElementsAre("a 0-9000000 self 2000000 depth 0", HasSubstr("depth 1 cut"), HasSubstr("depth 2 cut"),
                            "(beginning lost) 3000000-6000000 self 1000000 depth 1 cut",
                            "(beginning lost) 3000000-5000000 self 1000000 depth 2 cut",
                            "b 3000000-4000000 self 1000000 depth 3", "b 7000000-8000000 self 1000000 depth 1"));
    // Each filler's two events are in a whole zone, in the count, or one in a cut zone and one in the count.
    std::uint64_t filler_events = 0;
    for (const Zone& zone : zones_in(*snapshot, main.track(), always)) {
        if (zone.site == filler) filler_events += zone.state == ZoneState::whole ? 2 : 1;
    }
    EXPECT_EQ(dropped_events(*snapshot), 2 * written - filler_events + 7);
    EXPECT_EQ(snapshot->track(main.track()).name, "renamed in the gap");
    EXPECT_THAT(message_texts(*snapshot), IsEmpty());
}

TEST_F(Collecting, ALossThatLastsToTheEndIsCounted) {
    starve(main);
    const std::uint64_t before = main.unreported_loss().events;
    rig.zone(main, a, ms, 2 * ms);
    EXPECT_EQ(dropped_events(*rig.finish()), before + 2);
}

TEST_F(Collecting, TheFrameThatOverflowsThePoolKeepsItsLength) {
    rig.frame(main, 0);
    starve(main);
    rig.frame(main, 200 * ms);
    rig.collect();
    rig.frame(main, 216 * ms);
    EXPECT_THAT(frames(*rig.finish()), ElementsAre("0-200000000", "200000000-216000000"));
}

TEST_F(Collecting, NoFrameSpansLostMarks) {
    rig.put(main, FrameEvent{}, 0);
    starve(main);
    for (int count = 0; count < 64; ++count) {
        rig.put(main, FrameEvent{a, FrameEvent::Kind::mark}, 10 * ms);
    }
    rig.put(main, FrameEvent{}, 16 * ms);
    rig.collect();
    rig.put(main, FrameEvent{}, 32 * ms);
    rig.put(main, FrameEvent{}, 48 * ms);
    EXPECT_THAT(frames(*rig.finish()), ElementsAre("32000000-48000000"));
}

TEST_F(Collecting, ALostFiberSwitchIsNotCalledWrongMarkup) {
    rig.put(main, FiberEvent{1}, 0, "one");
    rig.begin(main, a, 0);
    starve(main);
    rig.put(main, FiberEvent{2}, ms, "two");
    rig.begin(main, b, ms);
    rig.collect();
    rig.zone(main, c, 2 * ms, 3 * ms);
    rig.end(main, b, 4 * ms);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(without_filler(*snapshot, track_named(*snapshot, "one")), ElementsAre(HasSubstr("cut")));
    EXPECT_THAT(described_zones(*snapshot, track_named(*snapshot, "fiber 0x2")),
                ElementsAre("c 2000000-3000000 self 1000000 depth 0"));
    EXPECT_THAT(message_texts(*snapshot), IsEmpty());
}

TEST_F(Collecting, TimesAreRightAfterTwoHoursInADebugger) {
    constexpr Time resumed = 7200 * second;
    rig.begin(main, a, 10 * ms);
    rig.collect();
    rig.zone(main, b, 11 * ms, 12 * ms);
    rig.zone(main, b, resumed, resumed + 500);
    rig.end(main, a, resumed + ms);
    rig.collect();
    rig.zone(main, c, resumed + 2 * ms, resumed + 3 * ms);
    EXPECT_THAT(
        described_zones(*rig.finish(), main.track()),
        ElementsAre("a 10000000-7200001000000 self 7199989999500 depth 0", "b 11000000-12000000 self 1000000 depth 1",
                    "b 7200000000000-7200000000500 self 500 depth 1",
                    "c 7200002000000-7200003000000 self 1000000 depth 0"));
}

TEST_F(Collecting, TimesAreRightAfterTheTimerJumpsEitherWay) {
    rig.at(10 * ms);
    rig.collect();
    for (const std::int64_t jump : {-(std::int64_t{1} << 50), std::int64_t{1} << 45}) {
        rig.first_tick += jump;
        rig.at(rig.now + 4 * ms);
        rig.collect();
        rig.zone(main, a, rig.now + ms, rig.now + 2 * ms);
        rig.collect();
    }
    EXPECT_THAT(described_zones(*rig.finish(), main.track()),
                ElementsAre("a 15000000-16000000 self 1000000 depth 0", "a 21000000-22000000 self 1000000 depth 0"));
}

TEST_F(Collecting, AZoneFollowsItsFiberToAnotherThreadAndBack) {
    Writer& other = rig.thread("other");
    rig.put(other, FiberEvent{9}, 100, "job");
    rig.begin(other, a, 110);
    rig.put(other, FiberEvent{0}, 120);
    rig.zone(other, c, 130, 140);
    rig.put(main, FiberEvent{9}, 200);
    rig.zone(main, b, 210, 220);
    rig.put(main, FiberEvent{0}, 230);
    rig.put(other, FiberEvent{9}, 300);
    rig.end(other, a, 310);
    const SnapshotPtr snapshot = rig.finish();
    const TrackId fiber = track_named(*snapshot, "job");
    EXPECT_TRUE(snapshot->track(fiber).is_fiber);
    EXPECT_THAT(described_zones(*snapshot, fiber),
                ElementsAre("a 110-310 self 40 depth 0", "b 210-220 self 10 depth 1"));
    EXPECT_THAT(described_zones(*snapshot, other.track()), ElementsAre("c 130-140 self 10 depth 0"));
    EXPECT_THAT(described_zones(*snapshot, main.track()), IsEmpty());
    EXPECT_THAT(message_texts(*snapshot), IsEmpty());
}

TEST_F(Collecting, AFiberSwitchDuringAPassWaitsForTheThreadThatWasReadTooEarly) {
    Writer& other = rig.thread("other");
    rig.put(main, FiberEvent{9}, 100, "job");
    int reads = 0;
    // The pass sees the later half of the hand-over but not the earlier, as if it had looked at
    // `main` just before that and at `other` just after.
    rig.after_clock_read = [&] {
        if (++reads == 1) {
            rig.put(other, FiberEvent{9}, 300);
            rig.end(other, a, 310);
        } else if (reads == 2) {
            rig.begin(main, a, 200);
            rig.put(main, FiberEvent{0}, 210);
        }
    };
    rig.collect();
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(described_zones(*snapshot, track_named(*snapshot, "job")), ElementsAre("a 200-310 self 20 depth 0"));
}

TEST_F(Collecting, WrongMarkupIsReportedOnceWithItsLocationAndRecordingGoesOn) {
    for (Time start : {0, 100}) {
        rig.end(main, c, start);
        rig.begin(main, a, start + 10);
        rig.begin(main, b, start + 20);
        rig.end(main, a, start + 30);
    }
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(message_texts(*snapshot),
                ElementsAre(HasSubstr("\"c\" (game.cpp:7) was ended"), HasSubstr("\"b\" (game.cpp:7) was still open")));
    EXPECT_THAT(described_zones(*snapshot, main.track()),
                ElementsAre("a 10-30 self 10 depth 0", "b 20-30 self 10 depth 1 cut", "a 110-130 self 10 depth 0",
                            "b 120-130 self 10 depth 1 cut"));
}

TEST_F(Collecting, ZonesPastTheDepthLimitAreCountedAsDropped) {
    for (Time depth = 0; depth < max_zone_depth + 10; ++depth) {
        rig.begin(main, a, depth);
    }
    for (Time depth = 0; depth < max_zone_depth + 10; ++depth) {
        rig.end(main, a, 1000 + depth);
    }
    rig.zone(main, b, 5000, 5001);
    const SnapshotPtr snapshot = rig.finish();
    const std::vector<std::string> zones = described_zones(*snapshot, main.track());
    EXPECT_EQ(zones.size(), max_zone_depth + 1);
    EXPECT_EQ(zones.front(), "a 0-1521 self 2 depth 0");
    EXPECT_EQ(zones.back(), "b 5000-5001 self 1 depth 0");
    EXPECT_EQ(dropped_events(*snapshot), 20U);
    EXPECT_THAT(message_texts(*snapshot), ElementsAre(HasSubstr("more than 512 deep")));
}

TEST_F(Collecting, AnEnclosingEndRepairsMissingEndsPastTheDepthLimit) {
    rig.begin(main, a, 0);
    for (Time count = 0; count < 600; ++count) {
        rig.begin(main, b, 1);
    }
    rig.end(main, a, 2);
    rig.zone(main, c, 3, 4);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_EQ(described_zones(*snapshot, main.track()).back(), "c 3-4 self 1 depth 0");
    EXPECT_EQ(dropped_events(*snapshot), 2U * (600 - 511));
}

TEST_F(Collecting, AnOutermostZoneThatNeverEndsDoesNotBlindItsThread) {
    constexpr Time frame_count = 2000;
    for (Time frame = 0; frame < frame_count; ++frame) {
        rig.begin(main, a, frame * 16 * ms);
        rig.zone(main, b, rig.now, rig.now + ms);
        rig.collect();
    }
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_GT(zone_statistics(*snapshot, always).sites.at(0).summary.count, frame_count * 8 / 10);
    EXPECT_EQ(zones_in(*snapshot, main.track(), always).size() + dropped_events(*snapshot) / 2, 2 * frame_count);
}

TEST_F(Collecting, TheLossOfAThreadThatHasGoneQuietIsCountedAtTheNextSealAndOnlyOnce) {
    starve(main);
    rig.zone(main, a, ms, 2 * ms);
    const std::uint64_t lost = main.unreported_loss().events;
    for (int round = 0; round < 2; ++round) {
        rig.collect();
        rig.collector->seal();
        EXPECT_EQ(dropped_events(*rig.live()), lost);
    }
    rig.zone(main, a, 3 * ms, 4 * ms);
    EXPECT_EQ(dropped_events(*rig.finish()), lost);
}

TEST_F(Collecting, AFiberWithFewZonesTakesLittleMemory) {
    constexpr std::uint64_t fibers = 300;
    for (std::uint64_t fiber = 1; fiber <= fibers; ++fiber) {
        rig.put(main, FiberEvent{fiber}, rig.now);
        rig.zone(main, a, rig.now, rig.now + 1);
    }
    rig.collect();
    EXPECT_LT(rig.builder.memory_bytes(), fibers * 2048);
}

TEST_F(Collecting, TwoThreadsWithOneOsIdGetATrackEach) {
    for (const char* name : {"first", "second"}) {
        Writer& writer = rig.thread(name, 42);
        rig.zone(writer, a, rig.now, rig.now + 10);
        writer.end();
        rig.collect();
    }
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(described_zones(*snapshot, track_named(*snapshot, "first")), ElementsAre("a 0-10 self 10 depth 0"));
    EXPECT_THAT(described_zones(*snapshot, track_named(*snapshot, "second")), ElementsAre("a 10-20 self 10 depth 0"));
}

TEST_F(Collecting, TextsAddUpToALimit) {
    rig.begin(main, a, 0);
    rig.put(main, ZoneTextEvent{a}, 1, "one");
    rig.put(main, ZoneTextEvent{a}, 1, "two");
    for (int count = 0; count < 3; ++count) {
        rig.put(main, ZoneTextEvent{a}, 1, std::string(3000, 'x'));
    }
    rig.end(main, a, 2);
    const std::string text = zones_in(*rig.finish(), main.track(), always).at(0).annotation.text;
    EXPECT_TRUE(text.starts_with("one\ntwo\nxxx"));
    EXPECT_EQ(text.size(), max_text_bytes);
}

TEST_F(Collecting, FramesFromSeveralThreadsArePairedInOrderOfTime) {
    Writer& other = rig.thread("other");
    rig.put(other, FrameEvent{a, Kind::begin}, 10);
    rig.put(main, FrameEvent{a, Kind::end}, 20);
    rig.put(other, FrameEvent{a, Kind::begin}, 50);
    rig.put(main, FrameEvent{a, Kind::end}, 55);
    rig.put(main, FrameEvent{a, Kind::end}, 60);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(frames(*snapshot, a), ElementsAre("10-20", "50-55"));
    EXPECT_THAT(message_texts(*snapshot), ElementsAre(HasSubstr("none had begun")));
}

TEST_F(Collecting, TheGamesFrameMarksTakeOverFromPresents) {
    for (const auto& [time, kind] : {std::pair{10, Kind::inferred_mark},
                                     {20, Kind::inferred_mark},
                                     {21, Kind::mark},
                                     {30, Kind::inferred_mark},
                                     {31, Kind::mark}}) {
        rig.put(main, FrameEvent{main_frames, kind}, time);
    }
    EXPECT_THAT(frames(*rig.finish()), ElementsAre("10-20", "21-31"));
}

TEST_F(Collecting, AFrameKnowsHowLongItsThreadWaited) {
    const SiteId wait = rig.site("vsync", VISOR_SITE_WAITING);
    for (Time start : {0, 1000, 2000}) {
        rig.put(main, FrameEvent{}, start);
        rig.begin(main, wait, start + 100);
        rig.zone(main, a, start + 200, start + 250);
        rig.end(main, wait, start + 400);
    }
    const std::vector<Frame> found = frames_in(*rig.finish(), main_frames, always);
    ASSERT_EQ(found.size(), 2U);
    EXPECT_EQ(found[0].waited, 250);
    EXPECT_EQ(found[1].waited, 250);
}

}  // namespace
}  // namespace visor
