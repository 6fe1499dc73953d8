// Locks, memory, spans, sections, flows, images and pauses, from a thread's stream to the queries.

#include <random>

#include <gmock/gmock.h>

#include "tests/worker/rig.hpp"
#include "worker/queries/budgets.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/jobs.hpp"
#include "worker/queries/locks.hpp"
#include "worker/queries/memory.hpp"
#include "worker/queries/plots.hpp"
#include "worker/queries/records.hpp"
#include "worker/wording/explanation.hpp"

namespace visor {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class CrossThread : public testing::Test {
protected:
    void starve(Writer& writer) {
        while (writer.unreported_loss().events == 0) {
            rig.zone(writer, zone, rig.now, rig.now + 1);
        }
    }

    Rig rig{std::size_t{1} << 20};
    // The second is read after the first, so what it does earlier must be merged by time.
    Writer& a = rig.thread("a");
    Writer& b = rig.thread("b");
    const SiteId zone = rig.site("zone");
    const SiteId lock = rig.site("lock");
    const SiteId heap = rig.site("heap", site_in_bytes);
};

TEST_F(CrossThread, AWaitNamesWhoHeldTheLockAndWhere) {
    rig.begin(b, zone, 5);
    rig.acquire(b, lock, 10, 10);
    rig.release(b, lock, 100);
    rig.acquire(a, lock, 40, 105);
    rig.release(a, lock, 125);
    rig.acquire(a, lock, 200, 210);
    rig.release(a, lock, 211);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(lock_statistics(*snapshot, always),
                ElementsAre(FieldsAre(lock, 3, 0, 1, 90 + 20 + 1, 90, 65, 65, 40, ElementsAre(a.track(), b.track()),
                                      ElementsAre(FieldsAre(a.track(), b.track(), zone, 1, 65)),
                                      Field(&LockUse::track, a.track()))));
    EXPECT_EQ(lock_uses_in(*snapshot, always, true).size(), 2U);
    EXPECT_EQ(lock_statistics(*snapshot, {50, 60}).at(0).waited, 10);
}

TEST_F(CrossThread, AWriterBehindAHundredReadersIsBlockedByTheLastToLeave) {
    std::vector<Writer*> readers;
    for (Time index = 0; index < 100; ++index) {
        rig.acquire(*readers.emplace_back(&rig.thread()), lock, index, index + 5, true);
        rig.release(*readers.back(), lock, index == 70 ? 5000 : 1000 + index);
    }
    rig.acquire(a, lock, 500, 5001);
    rig.release(a, lock, 5002);
    const LockStatistics statistics = lock_statistics(*rig.finish(), always).at(0);
    EXPECT_EQ(std::tuple(statistics.holds, statistics.shared_holds, statistics.waits), std::tuple(101, 100, 1));
    EXPECT_EQ(statistics.blockings.at(0).holder, readers[70]->track());
}

TEST_F(CrossThread, ARecursiveHoldIsOneAndAnotherThreadMayRelease) {
    rig.acquire(a, lock, 10, 10);
    rig.acquire(a, lock, 20, 21);
    rig.release(a, lock, 30);
    rig.release(b, lock, 40);
    rig.acquire(a, lock, 50, 50);
    rig.release(a, lock, 60);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(lock_uses_in(*snapshot, always, false),
                ElementsAre(Field(&LockUse::end, 40), Field(&LockUse::end, 60)));
    EXPECT_THAT(message_texts(*snapshot), IsEmpty());
}

TEST_F(CrossThread, AWaitForALockIsNoWorkOfTheFrameAndCountsOnceInAWaitingZone) {
    const SiteId join = rig.site("join", VISOR_SITE_WAITING);
    rig.frame(a, 0);
    rig.acquire(a, lock, 1 * ms, 3 * ms);
    rig.release(a, lock, 3 * ms);
    rig.begin(a, join, 4 * ms);
    rig.acquire(a, lock, 5 * ms, 6 * ms);
    rig.end(a, join, 8 * ms);
    rig.frame(a, 10 * ms);
    EXPECT_EQ(frames_in(*rig.finish(), main_frames, always).at(0).waited, 6 * ms);
}

TEST_F(CrossThread, AWaitThatIsGivenUpIsNoHold) {
    rig.acquire(b, lock, 1, 1);
    rig.put(a, LockEvent{raw(lock), lock, LockEvent::Kind::waiting}, 10);
    rig.put(a, LockEvent{raw(lock), {}, LockEvent::Kind::gave_up}, 30);
    const LockStatistics statistics = lock_statistics(*rig.finish(), always).at(0);
    EXPECT_EQ(std::tuple(statistics.holds, statistics.waited), std::tuple(1, 20));
    EXPECT_EQ(statistics.blockings.at(0).holder, b.track());
}

TEST_F(CrossThread, ADeadlockShowsWhatEachThreadHoldsAndWaitsFor) {
    const SiteId other = rig.site("other");
    Writer& c = rig.thread("c");
    rig.begin(a, zone, 1);
    rig.acquire(a, lock, 2, 2);
    rig.submit(c, rig.site("bake"), 9, 1, 77);
    rig.put(b, FlowEvent{9, FlowEvent::Kind::begin}, 2);
    rig.acquire(b, other, 3, 3);
    rig.put(a, LockEvent{raw(other), other, LockEvent::Kind::waiting}, 4);
    rig.put(b, LockEvent{raw(lock), lock, LockEvent::Kind::waiting}, 5);
    rig.begin(c, rig.site("join", VISOR_SITE_WAITING), 6);
    rig.put(c, FlowEvent{77, FlowEvent::Kind::await_group}, 7);
    rig.at(second);
    const SnapshotPtr snapshot = rig.live();
    const std::vector<ThreadState> states = thread_states(*snapshot, second);
    ASSERT_EQ(states.size(), 3U);
    EXPECT_EQ(zone_path(*snapshot, states[0]), "zone");
    EXPECT_THAT(state_remarks(*snapshot, states[0]), ElementsAre("waits for lock other, held by b", "holds lock lock"));
    EXPECT_THAT(state_remarks(*snapshot, states[1]),
                ElementsAre("waits for lock lock, held by a", "holds lock other", "runs job bake"));
    EXPECT_THAT(state_remarks(*snapshot, states[2]), ElementsAre("waits for job bake (on b)"));
}

TEST_F(CrossThread, WhatHasEndedSinceItWasListedAsOpenIsNotCountedTwice) {
    rig.acquire(a, lock, 1, 1);
    rig.collect();
    rig.collector->seal();
    rig.release(a, lock, 9);
    rig.collect();
    rig.builder.seal();
    EXPECT_THAT(lock_uses_in(*rig.history.publish({}, 0, {}), always, false), ElementsAre(Field(&LockUse::end, 9)));
}

TEST_F(CrossThread, LiveAllocationsAtAnyTimeAreThoseOfABruteForceReplay) {
    std::mt19937_64 random(7);
    std::map<std::uint64_t, Allocation> live;
    std::map<Time, std::vector<Allocation>> expected;
    for (Time time = 10; time < 300'000; time += 10) {
        Writer& writer = random() % 2 == 0 ? a : b;
        const std::uint64_t address = 16 * (1 + random() % 3000);
        if (time % 110'000 == 0) {
            rig.put(writer, AllocationEvent{0, 0, heap, AllocationEvent::Kind::discard}, time);
            live.clear();
        } else if (live.erase(address) > 0) {
            rig.free(writer, heap, address, time);
        } else {
            live[address] = {address, random() % 5000, time, writer.track()};
            rig.alloc(writer, heap, address, live[address].size, time);
        }
        if (time % 7000 == 0) {
            for (const auto& [where, allocation] : live) {
                expected[time].push_back(allocation);
            }
            std::ranges::sort(expected[time], {}, &Allocation::allocated);
            rig.collect();
        }
        if (time % 63'000 == 0) rig.collector->checkpoint();
    }
    const SnapshotPtr snapshot = rig.finish();
    for (const auto& [time, allocations] : expected) {
        ASSERT_TRUE(live_allocations(*snapshot, heap, time) == allocations) << time;
    }
    EXPECT_EQ(list_of<Pool>(*snapshot).at(0).allocations, live.size());
    EXPECT_THAT(message_texts(*snapshot), IsEmpty());
}

TEST_F(CrossThread, AllocationsAreCountedByZoneAndFrameAndTheirPeakIsPlotted) {
    rig.frame(a, 0);
    rig.alloc(a, heap, 1, 5, 1);
    rig.frame(a, 10);
    rig.begin(a, zone, 11);
    rig.alloc(a, heap, 2, 1000, 12);
    rig.end(a, zone, 13);
    rig.free(b, heap, 2, 14);
    rig.frame(a, 20);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(memory_by_zone(*snapshot, always), ElementsAre(FieldsAre(heap, zone, FieldsAre(1, 1000, 1, 1000)),
                                                               FieldsAre(heap, SiteId::none, FieldsAre(1, 5, 0, 0))));
    EXPECT_THAT(memory_by_frame(*snapshot, frames_in(*snapshot, main_frames, always)),
                ElementsAre(FieldsAre(1, 5, 0, 0), FieldsAre(1, 1000, 1, 1000)));
    const PlotCurve curve = plot_curve(*snapshot, heap, always, 1);
    EXPECT_EQ(std::tuple(curve.max, curve.samples.back().last), std::tuple(1005, 5));
    EXPECT_EQ(snapshot->site(heap).unit, Unit::bytes);
}

TEST_F(CrossThread, AnAddressThatTwoThreadsMarkOutOfOrderIsNoFault) {
    rig.alloc(a, heap, 1, 10, 100);
    rig.alloc(b, heap, 1, 20, 200);
    rig.free(a, heap, 1, 210);
    rig.free(b, heap, 2, 300);
    rig.alloc(a, heap, 2, 40, 310);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(live_allocations(*snapshot, heap, 400).value(), ElementsAre(Field(&Allocation::size, 20)));
    EXPECT_THAT(message_texts(*snapshot), IsEmpty());
}

TEST_F(CrossThread, WrongMarkupIsReportedWithItsZoneAndRecordingGoesOn) {
    rig.begin(a, zone, 0);
    rig.alloc(a, heap, 1, 10, 1);
    rig.free(a, heap, 1, 2);
    rig.free(a, heap, 1, 3);
    rig.alloc(a, heap, 2, 10, 4);
    rig.alloc(a, heap, 2, 30, 5);
    rig.release(a, lock, 6);
    rig.put(a, SpanEvent{99}, 7);
    rig.put(a, SectionEvent{99}, 8);
    rig.put(a, FlowEvent{99, FlowEvent::Kind::begin}, 9);
    rig.put(a, FlowEvent{99, FlowEvent::Kind::end}, 10);
    const SnapshotPtr snapshot = rig.finish();
    const auto says = [](const char* text) {
        return AllOf(HasSubstr(text), HasSubstr("in zone \"zone\" (game.cpp:7)"));
    };
    EXPECT_THAT(message_texts(*snapshot), ElementsAre(says("freed twice"), says("allocated again"), says("not held"),
                                                      says("span"), says("section"), says("job")));
    EXPECT_THAT(list_of<Pool>(*snapshot), ElementsAre(FieldsAre(heap, 30, 1, 30, false)));
}

TEST_F(CrossThread, AfterALossWhatWasOpenIsCutOrInDoubtAndNothingIsCalledWrong) {
    rig.acquire(a, lock, 1, 1);
    rig.alloc(a, heap, 1, 10, 2);
    rig.put(a, SpanEvent{5, zone}, 3);
    starve(a);
    rig.release(a, lock, rig.now);
    rig.put(a, SpanEvent{5}, rig.now);
    rig.alloc(a, heap, 2, 10, rig.now);
    rig.acquire(a, lock, rig.now, rig.now);
    rig.collect();
    rig.free(a, heap, 2, rig.now + 1);
    rig.release(a, lock, rig.now + 1);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(lock_uses_in(*snapshot, always, false), ElementsAre(Field(&LockUse::state, ZoneState::cut)));
    EXPECT_THAT(intervals_in<Span>(*snapshot, always), ElementsAre(Field(&Span::state, ZoneState::cut)));
    EXPECT_TRUE(list_of<Pool>(*snapshot).at(0).in_doubt);
    EXPECT_THAT(message_texts(*snapshot), IsEmpty());
}

TEST(Pools, AllocationsPastAThirdOfTheBudgetAreCountedAndTheSettingIsNamed) {
    Rig rig(std::size_t{1} << 20, std::size_t{4} << 20);
    Writer& writer = rig.thread();
    const SiteId heap = rig.site("heap", site_in_bytes);
    for (Time address = 1; address <= 30'000; ++address) {
        rig.alloc(writer, heap, address, 1, address);
    }
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_LT(rig.collector->memory_bytes(), (std::size_t{4} << 20) / 3);
    EXPECT_THAT(list_of<Pool>(*snapshot), ElementsAre(FieldsAre(heap, 24'576, 24'576, 24'576, true)));
    EXPECT_EQ(dropped_events(*snapshot), 30'000U - 24'576);
    EXPECT_THAT(message_texts(*snapshot), ElementsAre(HasSubstr("VISOR_HISTORY_MB")));
}

TEST_F(CrossThread, SpansSectionsAndFlowsEndOnAnyThreadAndOverlap) {
    rig.put(b, SpanEvent{1, zone}, 10, "rock.png");
    rig.put(b, SectionEvent{2, 5, true}, 11, "levelcave");
    rig.put(b, SectionEvent{3, 0, true}, 12, "boss");
    rig.submit(b, lock, 7, 13);
    rig.put(a, SectionEvent{2}, 20);
    rig.run_job(a, 7, zone, 23, 53);
    rig.put(a, SpanEvent{1}, 60);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(intervals_in<Span>(*snapshot, always),
                ElementsAre(FieldsAre(10, 60, 1, zone, b.track(), a.track(), ZoneState::whole, "rock.png")));
    EXPECT_THAT(intervals_in<Section>(*snapshot, always),
                ElementsAre(FieldsAre(11, 20, 2, ZoneState::whole, "level", "cave"),
                            FieldsAre(12, 60, 3, ZoneState::open, "", "boss")));
    EXPECT_THAT(flow_statistics(*snapshot, always),
                ElementsAre(FieldsAre(lock, Field(&Summary::total, 10), Field(&Summary::total, 30))));
    EXPECT_EQ(span_statistics(*snapshot, always).at(0).summary.total, 50);
}

TEST_F(CrossThread, AJobThatBeginsAMomentBeforeItsSubmissionIsNoFault) {
    rig.submit(a, lock, 7, 15);
    rig.run_job(b, 7, zone, 10, 50);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(intervals_in<Flow>(*snapshot, always),
                ElementsAre(FieldsAre(10, 10, 50, 7, 0, lock, a.track(), b.track(), ZoneState::whole)));
    EXPECT_THAT(message_texts(*snapshot), IsEmpty());
}

TEST_F(CrossThread, SpansThatNeverEndTakeBoundedMemoryAndLaterOnesStillWork) {
    for (std::uint64_t id = 1; id <= 3 * OpenIntervals::max_spans; ++id) {
        rig.put(a, SpanEvent{id, zone}, rig.now + 1);
        if (id % 1000 == 0) rig.collect();
    }
    rig.put(b, SpanEvent{3 * OpenIntervals::max_spans}, rig.now + 5);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_LT(rig.collector->memory_bytes(), std::size_t{7} << 20);
    EXPECT_EQ(span_statistics(*snapshot, always).at(0).summary.total, 5);
    EXPECT_THAT(message_texts(*snapshot), ElementsAre(HasSubstr("too many")));
}

TEST_F(CrossThread, AFibersRunsSayWhichThreadRanIt) {
    rig.put(b, FiberEvent{1}, 10, "fiber");
    rig.put(b, FiberEvent{0}, 20);
    rig.put(a, FiberEvent{1}, 30);
    rig.at(50);
    EXPECT_THAT(intervals_in<FiberRun>(*rig.live(), always),
                ElementsAre(FieldsAre(10, 20, testing::_, b.track(), ZoneState::whole),
                            FieldsAre(30, 50, testing::_, a.track(), ZoneState::open)));
}

TEST_F(CrossThread, APauseIsInNoFrameAndInNoZonesSelfTime) {
    rig.frame(a, 0);
    rig.frame(a, 10);
    rig.begin(a, zone, 15);
    rig.writers.set_paused(true, rig.at(20));
    rig.acquire(b, lock, 30, 30);
    rig.at(500);
    EXPECT_THAT(gaps_in(*rig.live(), always), ElementsAre(AllOf(Field(&Gap::paused, true), Field(&Gap::end, 500))));
    rig.writers.set_paused(false, rig.at(1020));
    rig.release(b, lock, 1021);
    rig.end(a, zone, 1025);
    rig.frame(a, 1030);
    rig.frame(a, 1040);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(described_zones(*snapshot, a.track()), ElementsAre("zone 15-1025 self 10 depth 0"));
    EXPECT_THAT(frames_in(*snapshot, main_frames, always),
                ElementsAre(Field(&Frame::end, 10), Field(&Frame::start, 1030)));
    EXPECT_THAT(gaps_in(*snapshot, always),
                ElementsAre(FieldsAre(20, 1020, TrackId::none, GpuContextId::none, 0, true)));
    EXPECT_THAT(lock_uses_in(*snapshot, always, false), IsEmpty());
    EXPECT_THAT(message_texts(*snapshot), IsEmpty());
}

TEST_F(CrossThread, ABudgetCoversAFramesZonesOnAllThreadsAndRecursionOnce) {
    rig.collect();
    rig.builder.emit(encode_list<ZoneBudget>({{"zone", 50}}));
    rig.frame(a, 0);
    rig.zone(a, zone, 10, 50);
    rig.frame(a, 100);
    rig.begin(a, zone, 110);
    rig.zone(a, zone, 115, 135);
    rig.end(a, zone, 140);
    rig.zone(b, zone, 120, 150);
    rig.frame(a, 200);
    const SnapshotPtr snapshot = rig.finish();
    EXPECT_THAT(budget_states(*snapshot, frames_in(*snapshot, main_frames, always)),
                ElementsAre(FieldsAre("zone", 50, 1, 50, 60, Field(&Frame::number, 2))));
}

}  // namespace
}  // namespace visor
