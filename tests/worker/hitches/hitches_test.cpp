// Slow frames on a fake clock, from the threads' streams to the line that explains each.

#include <gmock/gmock.h>

#include "tests/worker/rig.hpp"
#include "worker/hitches/hitch_finder.hpp"
#include "worker/hitches/triggers.hpp"
#include "worker/wording/explanation.hpp"

namespace visor {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

// A frame is 2 ms of "update", whatever the test adds, and 1 ms of "draw".
class Hitches : public testing::Test {
protected:
    Hitches() {
        rig.frame(main, 0);
        ordinary(20);
    }

    // `extra` gets the time at which it starts, and returns that at which it ends.
    void frame(const std::function<Time(Time)>& extra) {
        rig.zone(main, update, now, now + 2 * ms);
        now = extra(now + 2 * ms);
        rig.zone(main, draw, now, now + ms);
        rig.frame(main, now += ms);
        rig.collect();
    }
    void ordinary(int count) {
        while (count-- > 0) {
            frame([](Time start) { return start; });
        }
    }
    void frame_with(SiteId site, Time length) {
        frame([&](Time start) { return rig.zone(main, site, start, start + length), start + length; });
    }
    Time wait(Time start, Time end, std::optional<FlowEvent> await = {}) {
        rig.begin(main, join, start);
        if (await) rig.put(main, *await, start);
        rig.end(main, join, end);
        return end;
    }
    void gpu_work(Time submitted, SiteId pass, Time start, Time end) {
        rig.builder.add(gpu, {pass, start, end, end - start, 0, main.track(), submitted, main.track(), submitted});
    }

    std::vector<std::string> lines(bool hurried = false) {
        if (!hurried) ordinary(4);
        snapshot = rig.live();
        findings = finder->examine(*snapshot, hurried);
        std::vector<std::string> texts;
        for (const Finding& finding : findings) {
            if (!finding.hitch) continue;
            texts.push_back(hitch_line(*snapshot, *finding.hitch));
            Time sum = 0;
            for (const Cause& cause : finding.hitch->causes) {
                sum += cause.time;
            }
            EXPECT_TRUE(finding.hitch->on_gpu || sum == finding.hitch->length) << sum;
        }
        return texts;
    }

    Rig rig;
    Writer& main = rig.thread("main");
    Writer& worker = rig.thread("worker");
    Writer& loader = rig.thread("loader");
    const SiteId update = rig.site("update");
    const SiteId draw = rig.site("draw");
    const SiteId load = rig.site("load");
    const SiteId search = rig.site("search");
    const SiteId paths = rig.site("paths");
    const SiteId world = rig.site("world");
    const SiteId join = rig.site("join", VISOR_SITE_WAITING);
    const GpuContextId gpu{1};
    Time now = 0;
    std::optional<HitchFinder> finder{std::in_place, std::nullopt};
    SnapshotPtr snapshot;
    std::vector<Finding> findings;
};

TEST_F(Hitches, TheZoneThatGrewIsNamedRatherThanTheLongestOrItsParent) {
    const SiteId parent = rig.site("parent");
    for (int count = 0; count < 140; ++count) {
        frame([&](Time start) {
            const Time loading = count == 135 ? 78 * ms : 0;
            rig.begin(main, parent, start);
            rig.zone(main, search, start, start + 80 * ms);
            rig.zone(main, load, start + 80 * ms, start + 81 * ms + loading);
            rig.end(main, parent, start + 81 * ms + loading);
            return start + 81 * ms + loading;
        });
    }
    ASSERT_THAT(lines(), Contains("162 ms: load +78.0 ms, main"));
    EXPECT_EQ(findings.back().hitch->typical, 84 * ms);
    EXPECT_EQ(findings.back().hitch->frame_number, 156U);
    EXPECT_EQ(findings.back().range.length(), (6 * 84 + 162) * ms);
    EXPECT_FALSE(findings.back().wants_capture);
}

TEST_F(Hitches, ShadersThatAnotherThreadCompiledAreNamedOnlyIfTheFrameEndedAfterThem) {
    const SiteId compile = rig.site("Shader compilation", site_compiles);
    const auto stall_with = [&](Time compiling) {
        frame([&](Time start) { return rig.zone(worker, compile, start, start + compiling), start + 80 * ms; });
        ordinary(20);
        return lines();
    };
    EXPECT_THAT(stall_with(78 * ms), ElementsAre("83.0 ms: Shader compilation +78.0 ms, worker, at the same time"));
    EXPECT_THAT(stall_with(20 * ms), ElementsAre(StartsWith("83.0 ms: outside any zone +80.0 ms")));
    EXPECT_THAT(stall_with(90 * ms), ElementsAre(StartsWith("83.0 ms: outside any zone +80.0 ms")));
}

TEST_F(Hitches, AFrameMustBeFarAboveTheMedianOrOverTheLimit) {
    frame_with(load, 7 * ms);
    EXPECT_THAT(lines(), IsEmpty());
    finder.emplace(9 * ms);
    EXPECT_THAT(lines(), ElementsAre("10.0 ms: load +7.00 ms, main"));
    EXPECT_TRUE(findings.at(0).wants_capture);
    EXPECT_THAT(lines(), IsEmpty());
}

TEST_F(Hitches, AGameThatIsAlwaysOverTheLimitIsComparedWithItself) {
    finder.emplace(ms);
    ordinary(400);
    frame_with(load, ms);
    lines(true);
    EXPECT_EQ(hitch_line(*snapshot, findings.back().hitch.value()), "4.00 ms: load +1.00 ms, main");
}

TEST_F(Hitches, TimeOutsideAnyZoneIsCalledThat) {
    frame([](Time start) { return start + 40 * ms; });
    EXPECT_THAT(lines(), ElementsAre("43.0 ms: outside any zone +40.0 ms, main"));
}

TEST_F(Hitches, AZoneThatSpansFramesAndBlocksCountsOnlyWithinTheFrame) {
    rig.begin(main, rig.site("loop"), now);
    ordinary(8);
    rig.collector->seal();
    frame([](Time start) { return start + 40 * ms; });
    EXPECT_THAT(lines(), ElementsAre("43.0 ms: loop +40.0 ms, main"));
}

TEST_F(Hitches, ALockIsFollowedToItsHolderAndOnToTheNext) {
    const SiteId disk = rig.site("disk");
    frame([&](Time start) {
        rig.acquire(loader, disk, start, start);
        rig.zone(loader, load, start, start + 50 * ms);
        rig.release(loader, disk, start + 50 * ms);
        rig.acquire(worker, world, start, start);
        rig.begin(worker, search, start);
        rig.acquire(worker, disk, start + 5 * ms, start + 50 * ms);
        rig.release(worker, disk, start + 51 * ms);
        rig.release(worker, world, start + 52 * ms);
        rig.end(worker, search, start + 90 * ms);
        rig.acquire(main, world, start + 1, start + 53 * ms);
        rig.release(main, world, start + 53 * ms);
        return start + 53 * ms;
    });
    ASSERT_THAT(lines(), ElementsAre("56.0 ms: load +45.0 ms, loader, holding lock disk"));
    const std::vector<Cause>& causes = findings[0].hitch->causes;
    EXPECT_EQ(cause_name(*snapshot, causes[1]) + " " + cause_circumstances(*snapshot, causes[1]),
              "search worker, holding lock world");
    EXPECT_EQ(cause_name(*snapshot, causes[2]), "waiting for lock world");
}

TEST_F(Hitches, AThousandShortWaitsStillNameTheHolder) {
    frame([&](Time start) {
        rig.begin(loader, load, start);
        for (int count = 0; count < 1000; ++count, start += 50'000) {
            rig.acquire(loader, world, start + 1, start + 1);
            rig.release(loader, world, start + 49'000);
            rig.acquire(main, world, start + 9000, start + 49'500);
            rig.release(main, world, start + 50'000);
        }
        rig.end(loader, load, start);
        return start;
    });
    EXPECT_THAT(lines(), ElementsAre("53.0 ms: load +40.0 ms, loader, holding lock world"));
}

class AwaitedOrNot : public Hitches, public testing::WithParamInterface<bool> {
protected:
    Time wait_for_group(Time start, Time end) {
        return wait(start, end, GetParam() ? std::optional(FlowEvent{5, FlowEvent::Kind::await_group}) : std::nullopt);
    }
};
INSTANTIATE_TEST_SUITE_P(Hitches, AwaitedOrNot, testing::Bool());

TEST_P(AwaitedOrNot, AWaitGoesToTheJobThatFinishedLastAndNotToLongerBackgroundWork) {
    Writer& other = rig.thread("other");
    frame([&](Time start) {
        rig.submit(main, load, 1, start);
        rig.submit(main, paths, 2, start, 5);
        rig.submit(main, paths, 3, start, 5);
        rig.run_job(other, 2, draw, start, start + 30 * ms);
        rig.run_job(worker, 3, search, start + 4 * ms, start + 40 * ms);
        rig.run_job(loader, 1, load, start, start + 44 * ms);
        return wait_for_group(start, start + 41 * ms);
    });
    ASSERT_THAT(lines(), ElementsAre("44.0 ms: search +36.0 ms, worker, running job paths"));
    const std::vector<Cause>& causes = findings[0].hitch->causes;
    EXPECT_EQ(cause_name(*snapshot, causes[1]) + format_excess(causes[1].excess()), "job paths in its queue+4.00 ms");
    EXPECT_THAT(causes, Not(Contains(Field(&Cause::site, load))));
}

TEST_P(AwaitedOrNot, AJobThatSatInItsQueueIsNotBlamedForItsRun) {
    frame([&](Time start) {
        rig.submit(main, paths, 1, start, 5);
        rig.run_job(worker, 1, search, start + 50 * ms, start + 51 * ms);
        return wait_for_group(start, start + 51 * ms);
    });
    EXPECT_THAT(lines(), ElementsAre("54.0 ms: job paths in its queue +50.0 ms"));
}

TEST_P(AwaitedOrNot, AJobThatCouldOnlyFollowAnotherOfItsGroupLeadsToThatOne) {
    frame([&](Time start) {
        rig.submit(main, paths, 1, start, 5);
        rig.submit(main, load, 2, start, 5);
        rig.run_job(worker, 1, search, start, start + 50 * ms);
        rig.run_job(loader, 2, load, start + 51 * ms, start + 52 * ms);
        return wait_for_group(start, start + 52 * ms);
    });
    EXPECT_THAT(lines(), ElementsAre("55.0 ms: search +50.0 ms, worker, running job paths"));
}

TEST_P(AwaitedOrNot, TwentyThousandSmallJobsInARowAreOneCause) {
    frame([&](Time start) {
        for (Time job = 0; job < 20'000; ++job) {
            rig.submit(main, paths, job, start, 5);
            rig.run_job(worker, job, search, start + 2000 * job, start + 2000 * (job + 1));
        }
        return wait_for_group(start, start + 40 * ms);
    });
    EXPECT_THAT(lines(), ElementsAre("43.0 ms: paths +40.0 ms, worker, running job paths"));
}

TEST_P(AwaitedOrNot, AJobThatWasSubmittedLateLeadsToTheJobThatSubmittedIt) {
    frame([&](Time start) {
        rig.submit(main, load, 1, start);
        rig.put(loader, FlowEvent{1, FlowEvent::Kind::begin}, start);
        rig.zone(loader, load, start, start + 30 * ms);
        rig.submit(loader, paths, 2, start + 30 * ms, 5);
        rig.put(loader, FlowEvent{1, FlowEvent::Kind::end}, start + 30 * ms);
        rig.run_job(worker, 2, search, start + 30 * ms, start + 35 * ms);
        return wait_for_group(start, start + 35 * ms);
    });
    EXPECT_THAT(lines(), ElementsAre("38.0 ms: load +30.0 ms, loader, running job load"));
}

TEST_P(AwaitedOrNot, AWaitForSomethingElseIsNotPutOnAJobThatEndedMeanwhile) {
    frame([&](Time start) {
        rig.submit(main, load, 1, start);
        rig.run_job(loader, 1, load, start, start + 40 * ms);
        rig.submit(worker, paths, 2, start);
        rig.run_job(rig.thread(), 2, search, start, start + 50 * ms);
        return wait_for_group(start, start + 50 * ms);
    });
    EXPECT_THAT(lines(), ElementsAre("53.0 ms: waiting in join +50.0 ms, main"));
}

TEST_F(Hitches, AnAwaitRulesOutBackgroundWorkThatEndsJustBeforeTheWaiterWakes) {
    frame([&](Time start) {
        rig.submit(main, load, 1, start, 2);
        rig.submit(main, paths, 2, start);
        rig.run_job(worker, 2, search, start, start + 30 * ms);
        rig.run_job(loader, 1, load, start, start + 39 * ms);
        return wait(start, start + 40 * ms, FlowEvent{2, FlowEvent::Kind::await_job});
    });
    EXPECT_THAT(lines(), ElementsAre("43.0 ms: search +30.0 ms, worker, running job paths"));
}

TEST_F(Hitches, AFiberThatTheThreadRanIsLookedInto) {
    frame([&](Time start) {
        rig.put(main, FiberEvent{1}, start, "script");
        rig.zone(main, load, start, start + 30 * ms);
        rig.put(main, FiberEvent{0}, start + 30 * ms);
        return start + 30 * ms;
    });
    EXPECT_THAT(lines(), ElementsAre("33.0 ms: load +30.0 ms, script"));
}

TEST_F(Hitches, ABurstOfAllocationsIsMentioned) {
    const SiteId heap = rig.site("heap", site_in_bytes);
    frame([&](Time start) {
        rig.begin(main, load, start);
        for (Time count = 1; count <= 2500; ++count) {
            rig.alloc(main, heap, count, 64, start + count);
        }
        rig.end(main, load, start + 20 * ms);
        return start + 20 * ms;
    });
    EXPECT_THAT(lines(), ElementsAre("23.0 ms: load +20.0 ms, main, 2,500 allocations"));
}

TEST_F(Hitches, ASlowGpuPassIsNamedRatherThanTheWaitForItTwoFramesLater) {
    const SiteId blur = rig.site("blur");
    rig.collect();
    rig.builder.set_gpu_context({gpu, "graphics"});
    Time gpu_free = 0;
    for (int count = 0; count < 30; ++count) {
        frame([&](Time start) {
            const Time waited = count == 22 ? wait(start, gpu_free) : start;
            const Time begin = std::max(gpu_free, waited);
            gpu_free = begin + (count == 20 ? 62 * ms : 2 * ms);
            gpu_work(waited, draw, begin, begin + ms);
            gpu_work(waited, blur, begin + ms, gpu_free);
            return waited;
        });
    }
    ASSERT_THAT(lines(), ElementsAre("62.0 ms on the GPU: blur +60.0 ms, graphics"));
    EXPECT_EQ(findings[0].hitch->frame_number, 41U);
    EXPECT_EQ(findings[0].hitch->slow_frames, 2U);
    EXPECT_THAT(findings[0].hitch->causes, Contains(Field(&Cause::site, join)));
}

TEST_F(Hitches, AMissedRefreshIsPutOnTheGpuOnlyIfItsWorkGrew) {
    const SiteId blur = rig.site("blur");
    rig.collect();
    rig.builder.set_gpu_context({gpu, "graphics"});
    for (int count = 0; count < 150; ++count) {
        frame([&](Time start) {
            gpu_work(start, blur, start, start + (count == 130 ? 19 : 12) * ms);
            return wait(start, start + (count == 131 || count == 140 ? 29 : 13) * ms);
        });
        // The change from the short frames before is no part of this.
        if (count == 120) finder->examine(*rig.live(), true);
    }
    EXPECT_THAT(lines(),
                ElementsAre("19.0 ms on the GPU: blur +7.00 ms, graphics", "32.0 ms: waiting in join +16.0 ms, main"));
}

TEST_F(Hitches, LostEventsAreNotPutOnTheZoneAroundThem) {
    frame([&](Time start) {
        rig.zone(main, load, start, start + 30 * ms);
        rig.builder.add(Gap{start + ms, start + 30 * ms, main.track(), {}, 1000});
        return start + 30 * ms;
    });
    EXPECT_THAT(lines(), ElementsAre("33.0 ms: not recorded +29.0 ms, main"));
}

TEST_F(Hitches, NeighbouringSlowFramesAreOneHitchAndManyZonesAreSummedUp) {
    frame_with(search, 20 * ms);
    frame([&](Time start) {
        for (int count = 0; count < 40; ++count, start += ms) {
            rig.zone(main, rig.site("part " + std::to_string(count)), start, start + ms);
        }
        return start;
    });
    ASSERT_THAT(lines(), ElementsAre(StartsWith("43.0 ms: part")));
    EXPECT_EQ(findings[0].hitch->slow_frames, 2U);
    EXPECT_EQ(findings[0].hitch->causes.back().kind, Cause::Kind::other);
}

TEST_F(Hitches, TheLastFrameIsExplainedWhenInAHurry) {
    frame_with(load, 30 * ms);
    EXPECT_THAT(finder->examine(*rig.live(), false), IsEmpty());
    EXPECT_THAT(lines(true), ElementsAre("33.0 ms: load +30.0 ms, main"));
}

TEST_F(Hitches, ARequestMakesAHitchOfAnyFrameAndGetsACaptureEvenInNone) {
    finder->request(now + ms);
    frame_with(load, ms);
    finder->request(now + ms);
    rig.at(now + 2 * ms);
    EXPECT_THAT(lines(true), ElementsAre("4.00 ms: load +1.00 ms, main"));
    EXPECT_THAT(findings, ElementsAre(Field(&Finding::wants_capture, true), Field(&Finding::wants_capture, true)));
}

TEST(HitchCaptures, CloseHitchesShareACaptureAndAFloodIsRationed) {
    HitchCaptures captures;
    EXPECT_TRUE(captures.add({5000 * ms, 5100 * ms}, 5200 * ms));
    EXPECT_TRUE(captures.add({5400 * ms, 5500 * ms}, 5550 * ms));
    EXPECT_EQ(captures.take_due(5900 * ms), std::nullopt);
    EXPECT_EQ(captures.take_due(6000 * ms), (TimeRange{3000 * ms, 6000 * ms}));
    int saved = 1;
    for (Time now = 7 * second; now < 107 * second; now += second) {
        captures.add({now - 100 * ms, now}, now);
        saved += captures.take_due(now + 900 * ms) ? 1 : 0;
    }
    EXPECT_EQ(saved, 5 + 10);
}

TEST(Watchdog, NoticesEachStallOnceAndNotADebuggersStop) {
    Watchdog watchdog(second);
    Time now = 0;
    const auto stalls_in = [&](Time length, std::optional<Time> mark) {
        int stalls = 0;
        for (const Time end = now + length; now < end;) {
            stalls += watchdog.notices_stall(mark, now += 4 * ms) ? 1 : 0;
        }
        return stalls;
    };
    EXPECT_EQ(stalls_in(5 * second, std::nullopt), 0);
    EXPECT_EQ(stalls_in(990 * ms, 1), 0);
    EXPECT_EQ(stalls_in(9 * second, 1), 1);
    EXPECT_EQ(stalls_in(10 * ms, 2), 0);
    now += 7200 * second;
    EXPECT_EQ(stalls_in(500 * ms, 2), 0);
    EXPECT_EQ(stalls_in(500 * ms, 2), 1);
}

}  // namespace
}  // namespace visor
