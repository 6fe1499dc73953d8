// The API-neutral timer on a simulated GPU. Each test runs with and without host resets and calibration.
#include <gmock/gmock.h>

#include <array>
#include <random>
#include <thread>

#include "tests/client/gpu/simulation.hpp"

namespace visor::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Buffer = Simulation::Buffer;

class GpuTimer : public testing::TestWithParam<std::tuple<bool, bool>> {
protected:
    // Without calibration, a zone is early by the latency, which submits cannot show, and by the
    // drift that is allowed for since the queue was last idle.
    std::vector<std::string> faults(const Simulation& gpu) const {
        return gpu.faults(model.calibrates ? 10 * us : 300 * us, 1 * us);
    }

    std::vector<std::uint32_t> sites() const {
        std::vector<std::uint32_t> all;
        all.reserve(sink.zones.size());
        for (const GpuZoneEvent& zone : sink.zones) {
            all.push_back(raw(zone.site));
        }
        return all;
    }

    static void run_frames(Simulation& gpu, Buffer& buffer, int frames, std::uint32_t site) {
        for (int frame = 0; frame < frames; ++frame) {
            gpu.restart(buffer);
            gpu.zone(buffer, site, 1 * ms);
            gpu.submit({&buffer});
            gpu.wait(16 * ms);
        }
    }

    FakeSink sink;
    GpuModel model{.host_reset = std::get<0>(GetParam()), .calibrates = std::get<1>(GetParam())};
};

INSTANTIATE_TEST_SUITE_P(, GpuTimer, testing::Combine(testing::Bool(), testing::Bool()), [](const auto& each) {
    return std::string(std::get<0>(each.param) ? "HostReset" : "GpuReset") +
           (std::get<1>(each.param) ? "Calibrated" : "Estimated");
});

TEST_P(GpuTimer, ANarrowClockIsRightAcrossAWrapAfterIdleWrapsAndForALateResult) {
    model.offset_ns = model.wrap_ns() - sink.time - 50 * ms;
    Simulation gpu(sink, model);
    Buffer buffer;
    run_frames(gpu, buffer, 3, 1);
    gpu.drain();
    EXPECT_FALSE(sink.contexts[0].wrapped);

    gpu.restart(buffer);
    gpu.zone(buffer, 2, 4 * ms);
    gpu.submit({&buffer});
    gpu.drain();
    EXPECT_TRUE(sink.contexts[0].wrapped);

    gpu.wait(2 * model.wrap_ns() + 7 * second);
    run_frames(gpu, buffer, 1, 3);
    run_frames(gpu, buffer, 1, 4);
    gpu.wait(5 * second);
    run_frames(gpu, buffer, 1, 5);
    gpu.drain();

    EXPECT_THAT(sites(), ElementsAre(1, 1, 1, 2, 3, 4, 5));
    EXPECT_THAT(gpu.faults(model.calibrates ? 5 * us : Simulation::latency_ns + 1 * us, 53), IsEmpty());
    EXPECT_EQ(sink.lost, 0U);
    EXPECT_EQ(sink.contexts[0].calibration, model.calibrates ? GpuCalibration::calibrated : GpuCalibration::estimated);
    EXPECT_EQ(gpu.resets_on_gpu, model.host_reset ? 0U : 7U);
}

TEST_P(GpuTimer, AFullPoolCountsItsLossesAndLaterFramesAreTimed) {
    model.max_zones = 8;
    Simulation gpu(sink, model);
    Buffer never_submitted;
    Buffer buffer;
    gpu.zone(never_submitted, 200, 1 * ms);
    gpu.zone(never_submitted, 201, 1 * ms);
    for (std::uint32_t site = 1; site <= 100; ++site) {
        gpu.zone(buffer, site, 10 * us);
    }
    gpu.submit({&buffer});
    gpu.drain();
    EXPECT_THAT(sites(), ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_EQ(sink.lost, 94U);

    run_frames(gpu, buffer, 50, 101);
    gpu.drain();
    EXPECT_EQ(sink.zones.size(), 56U);
    EXPECT_EQ(sink.lost, 94U);
    EXPECT_THAT(faults(gpu), IsEmpty());
    EXPECT_THAT(sink.warnings, ElementsAre(HasSubstr("raise max_zones")));
}

TEST_P(GpuTimer, SlotsOfAFinishedSubmitAreTakenBackWhenTheyAreNeeded) {
    model.max_zones = 1;
    Simulation gpu(sink, model);
    Buffer buffer;
    run_frames(gpu, buffer, 10, 1);
    gpu.drain();
    EXPECT_EQ(sink.zones.size(), 10U);
    EXPECT_THAT(faults(gpu), IsEmpty());
}

TEST_P(GpuTimer, ABufferRecordedOnceIsTimedAtEachRunExceptOneThatIsOverrun) {
    Simulation gpu(sink, model);
    Buffer buffer;
    gpu.zone(buffer, 1, 2 * ms);
    for (int frame = 0; frame < 10; ++frame) {
        gpu.submit({&buffer});
        gpu.wait(frame == 4 ? 1 * ms : 16 * ms);
        if (frame != 4) continue;
        gpu.submit({&buffer});
        gpu.wait(15 * ms);
    }
    gpu.drain();
    EXPECT_EQ(sink.zones.size(), 10U);
    EXPECT_EQ(sink.lost, 1U);
    EXPECT_THAT(faults(gpu), IsEmpty());
}

TEST_P(GpuTimer, AnOldTimestampIsNotReadWhileTheQueueIsBusy) {
    Simulation gpu(sink, model);
    Buffer buffer;
    Buffer long_work;
    gpu.zone(buffer, 1, 1 * ms);
    Simulation::work(long_work, 500 * ms);
    gpu.submit({&buffer});
    gpu.drain();
    gpu.submit({&long_work, &buffer});
    gpu.submit({&long_work});
    gpu.submit({&buffer});
    for (int frame = 0; frame < 50; ++frame) {
        gpu.wait(16 * ms);
        gpu.timer.collect();
    }
    EXPECT_EQ(sink.zones.size(), 1U);
    gpu.drain();
    EXPECT_EQ(sink.zones.size(), 2U);
    EXPECT_THAT(faults(gpu), IsEmpty());
}

TEST_P(GpuTimer, ABufferThatRunsTwiceInOneSubmitOrOnTwoQueuesAtOnceGivesNoTime) {
    model.queues = 2;
    Simulation gpu(sink, model);
    Buffer buffer;
    gpu.zone(buffer, 1, 1 * ms);
    gpu.submit({&buffer, &buffer});
    gpu.drain();
    EXPECT_THAT(sink.warnings, ElementsAre(HasSubstr("runs twice in one submit")));
    gpu.submit({&buffer}, 0);
    gpu.submit({&buffer}, 1);
    gpu.drain();
    EXPECT_THAT(sink.zones, IsEmpty());
    EXPECT_EQ(sink.lost, 4U);
}

TEST_P(GpuTimer, BuffersFromFourThreadsArePairedInTheOrderInWhichTheyRun) {
    Simulation gpu(sink, model);
    std::array<Buffer, 4> buffers;
    const auto outer = gpu.begin(buffers[3], 100);
    {
        std::vector<std::jthread> threads;
        threads.reserve(4);
        for (std::uint32_t thread = 0; thread < 4; ++thread) {
            threads.emplace_back([&, thread] {
                for (int i = 0; i < 10; ++i) {
                    const auto zone = gpu.begin(buffers[thread], thread + 1, TrackId{thread + 1});
                    Simulation::work(buffers[thread], (thread + 1) * 100 * us);
                    gpu.end(buffers[thread], zone);
                }
            });
        }
    }
    Simulation::work(buffers[0], 1 * ms);
    gpu.end(buffers[0], outer);
    const OsTime recorded_at = sink.now();
    gpu.wait(1 * ms);
    gpu.submit({&buffers[3], &buffers[2]});
    gpu.wait(1 * ms);
    gpu.submit({&buffers[1], &buffers[0]});
    gpu.drain();

    ASSERT_EQ(sink.zones.size(), 41U);
    EXPECT_EQ(raw(sink.zones[0].site), 100U);
    EXPECT_NEAR(static_cast<double>(sink.zones[0].self_ns), 1 * ms, 1 * us);
    for (std::uint32_t i = 0; i < 40; ++i) {
        const GpuZoneEvent& zone = sink.zones[i + 1];
        EXPECT_EQ(raw(zone.site), 4 - i / 10);
        EXPECT_EQ(raw(zone.recorded_on), 4 - i / 10);
        EXPECT_EQ(zone.recorded_at, recorded_at);
        EXPECT_EQ(zone.submitted_on, TrackId{9});
        EXPECT_EQ(zone.depth, 1U);
    }
    EXPECT_THAT(faults(gpu), IsEmpty());
}

TEST_P(GpuTimer, ThreadsRecordAndDiscardWhileAnotherSubmits) {
    Simulation gpu(sink, model);
    Buffer buffer;
    {
        const auto record = [&](const std::stop_token& stop) {
            for (Buffer own; !stop.stop_requested(); gpu.restart(own)) {
                gpu.zone(own, 2, 1 * ms);
            }
        };
        const std::jthread first(record);
        const std::jthread other(record);
        run_frames(gpu, buffer, 2000, 1);
    }
    gpu.drain();
    EXPECT_EQ(sink.zones.size(), 2000U);
    EXPECT_THAT(faults(gpu), IsEmpty());
}

TEST_P(GpuTimer, OverlappingZonesAndAnIdleQueueAreAllReported) {
    model.queues = 2;
    model.max_zones = 5;
    Simulation gpu(sink, model);
    Buffer graphics;
    Buffer compute;
    const auto first = gpu.begin(graphics, 1);
    Simulation::work(graphics, 1 * ms);
    const auto overlapping = gpu.begin(graphics, 2);
    Simulation::work(graphics, 1 * ms);
    gpu.end(graphics, first);
    Simulation::work(graphics, 1 * ms);
    gpu.end(graphics, overlapping);
    gpu.zone(compute, 3, 2 * ms);
    gpu.submit({&graphics}, 0);
    gpu.submit({&compute}, 1);
    gpu.wait(16 * ms);

    run_frames(gpu, graphics, 1, 4);
    ASSERT_THAT(sites(), ElementsAre(1, 2, 3));
    EXPECT_EQ(sink.zones[1].context, sink.contexts[0].id);
    EXPECT_EQ(sink.zones[2].context, sink.contexts[1].id);

    run_frames(gpu, graphics, 999, 4);
    gpu.drain();
    EXPECT_EQ(sink.zones.size(), 1003U);
    EXPECT_THAT(faults(gpu), IsEmpty());
    gpu.restart(graphics);
    gpu.restart(compute);
    EXPECT_TRUE(gpu.timer.idle());
}

TEST_P(GpuTimer, AnHourOfDriftStaysWithinTheStatedAccuracy) {
    for (const double ppm : {100, -100}) {
        model.drift_ppm = ppm;
        sink.zones.clear();
        Simulation gpu(sink, model);
        Buffer buffer;
        gpu.zone(buffer, 1, 5 * ms);
        std::int64_t worst_accuracy = 0;
        for (int step = 0; step < 7200; ++step) {
            gpu.submit({&buffer});
            const std::int64_t start = sink.time + Simulation::latency_ns;
            gpu.wait(10 * ms);
            gpu.timer.collect();
            ASSERT_EQ(sink.zones.size(), step + 1U);
            ASSERT_LE(std::abs(raw(sink.zones.back().start) - start), sink.contexts.back().accuracy_ns);
            worst_accuracy = std::max(worst_accuracy, sink.contexts.back().accuracy_ns);
            gpu.wait(490 * ms);
        }
        EXPECT_LE(worst_accuracy, model.calibrates ? 10 * us : 10 * ms);
        EXPECT_THAT(gpu.faults(model.calibrates ? 3 * us : Simulation::latency_ns + 1 * us, 600), IsEmpty());
    }
}

TEST_P(GpuTimer, ASubmitThatNeverHappensIsLostAndHoldsNothingUp) {
    Simulation gpu(sink, model);
    std::array<Buffer, 20> failed;
    Buffer buffer;
    run_frames(gpu, buffer, 1, 1);
    for (Buffer& each : failed) {
        gpu.zone(each, 2, 1 * ms);
        gpu.fail_to_submit(each);
    }
    run_frames(gpu, buffer, 10, 1);
    gpu.drain();
    EXPECT_EQ(sink.zones.size(), 11U);
    EXPECT_EQ(sink.lost, 20U);
    EXPECT_THAT(faults(gpu), IsEmpty());
}

TEST_P(GpuTimer, AQueueThatIsThousandsOfSubmitsBehindCostsLittleAndGivesNoStaleTime) {
    model.max_zones = 1;
    Simulation gpu(sink, model);
    Buffer stuck;
    Buffer untimed;
    Simulation::work(stuck, 100 * second);
    gpu.zone(stuck, 1, 1 * ms);
    gpu.zone(untimed, 2, 1 * us);
    gpu.submit({&stuck});
    for (int i = 0; i < 4200; ++i) {
        gpu.submit({&untimed});
        gpu.wait(100 * us);
    }
    EXPECT_GT(sink.lost, 4096U);
    EXPECT_LT(gpu.reads, 2 * 4200U);

    gpu.restart(stuck);
    gpu.zone(stuck, 3, 3 * ms);
    gpu.submit({&stuck});
    gpu.drain();
    EXPECT_THAT(sites(), ElementsAre(3));
    EXPECT_EQ(sink.lost, 4201U);
    EXPECT_THAT(gpu.faults(model.calibrates ? 10 * us : 101 * second, 1 * us), IsEmpty());
}

TEST_P(GpuTimer, AZoneWithNoEndIsNamedAndCountedOnce) {
    Simulation gpu(sink, model);
    Buffer opening;
    Buffer buffer;
    const auto endless = gpu.begin(opening, 7);
    gpu.submit({&opening});
    run_frames(gpu, buffer, 100, 1);
    EXPECT_EQ(sink.lost, 1U);
    EXPECT_THAT(sink.warnings, ElementsAre(HasSubstr("site 7")));

    gpu.restart(buffer);
    gpu.end(buffer, endless);
    gpu.end(buffer, endless);
    gpu.submit({&buffer});
    gpu.drain();
    EXPECT_EQ(sink.lost, 1U);
    EXPECT_EQ(sink.zones.size(), 100U);
    EXPECT_THAT(faults(gpu), IsEmpty());
}

TEST_P(GpuTimer, ADeviceThatIsLostAgainAndAgainLosesOnlyWhatWasInFlight) {
    for (std::size_t round = 1; round <= 300; ++round) {
        model.offset_ns = static_cast<std::int64_t>(round) * 77 * second;
        Simulation gpu(sink, model);
        Buffer buffer;
        run_frames(gpu, buffer, 2, 1);
        gpu.submit({&buffer});
        gpu.device_lost = true;
        run_frames(gpu, buffer, 1, 2);
        gpu.timer.finish();
        ASSERT_EQ(sink.zones.size(), 2 * round);
        ASSERT_EQ(sink.lost, 2 * round);
        ASSERT_THAT(faults(gpu), IsEmpty());
    }
    EXPECT_EQ(sink.removed, 300U);
    EXPECT_THAT(sink.warnings, testing::Each(HasSubstr("the device is lost")));
    EXPECT_EQ(sink.warnings.size(), 300U);
}

TEST_P(GpuTimer, EachZoneOfARandomGameIsRightOrCounted) {
    model.queues = 2;
    model.max_zones = 24;
    model.drift_ppm = 20;
    model.offset_ns = model.wrap_ns() - sink.time - 1 * second;
    Simulation gpu(sink, model);
    std::mt19937 random(7);
    const auto below = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(random() % limit); };
    std::array<Buffer, 8> buffers;
    std::array<Buffer, 8> secondaries;
    for (int step = 0; step < 5000; ++step) {
        const std::uint32_t pick = below(8);
        Buffer& buffer = buffers[pick];
        if (below(3) == 0) {
            gpu.restart(buffer);
            gpu.restart(secondaries[pick]);
            const auto outer = gpu.begin(buffer, 100 + pick);
            for (std::uint32_t left = below(4); left > 0; --left) {
                gpu.zone(secondaries[pick], 1 + below(50), (1 + below(500)) * us);
            }
            gpu.execute(buffer, secondaries[pick]);
            gpu.end(buffer, outer);
        }
        if (below(4) != 0) gpu.submit({&buffer}, pick % 2);
        gpu.wait(below(800) * us);
    }
    gpu.drain();
    EXPECT_EQ(sink.zones.size() + sink.lost, gpu.zones_submitted);
    EXPECT_GT(sink.zones.size(), gpu.zones_submitted / 2);
    EXPECT_GT(sink.lost, 100U);
    EXPECT_THAT(faults(gpu), IsEmpty());
}

}  // namespace
}  // namespace visor::test
