// The public calls on a fake device. Each zone holds one piece of work, so the device knows when it truly ran.
#include <gmock/gmock.h>

#include <thread>

#include "client/d3d12/handles.hpp"
#include "client/recorder.hpp"
#include "tests/client/d3d12/fake_device.hpp"
#include "tests/client/gpu/simulation.hpp"

#include <visor/d3d12.hpp>

namespace visor::test {
namespace {

using Calibration = FakeD3D12::Calibration;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class FakeGame {
public:
    struct Lane {
        ID3D12CommandQueue* queue;
        VisorD3D12Queue* timed;
        ID3D12GraphicsCommandList* list;
    };

    FakeGame(FakeSink& given, Calibration calibration, std::uint32_t max_zones = 64)
        : sink(given), gpu(sink.time), d3d12(new VisorD3D12(*gpu.device(), {.max_zones = max_zones}, sink)) {
        gpu.calibration = calibration;
    }
    ~FakeGame() {
        VISOR_D3D12_DESTROY(d3d12);
        EXPECT_EQ(gpu.references(), 0);
    }
    FakeGame(const FakeGame&) = delete;
    FakeGame& operator=(const FakeGame&) = delete;

    Lane add_lane(D3D12_COMMAND_LIST_TYPE type) {
        ID3D12CommandQueue* const queue = gpu.make_queue(type);
        return {queue, VISOR_D3D12_QUEUE(d3d12, queue, "Queue"), gpu.make_list(type)};
    }

    static void zone(const Lane& lane, std::int64_t ns) {
        VISOR_GPU_ZONE(lane.timed, lane.list, "work");
        FakeD3D12::work(lane.list, ns);
    }

    static void restart(const Lane& lane) {
        VISOR_D3D12_DISCARD(lane.timed, lane.list);
        FakeD3D12::reset(lane.list);
    }

    static void execute(const Lane& lane) {
        ID3D12CommandList* const lists[] = {lane.list};
        VISOR_D3D12_EXECUTE(lane.timed, lane.queue, 1, lists);
    }

    void frames(const Lane& lane, int count) {
        for (; count > 0; --count, sink.time += 16 * ms) {
            restart(lane);
            zone(lane, 1 * ms);
            execute(lane);
        }
    }

    void drain() {
        gpu.drain();
        VISOR_D3D12_COLLECT(d3d12);
    }

    // Each breach of the API's rules, and each zone that precedes its submit or matches no run of its own.
    std::vector<std::string> faults(std::int64_t position_ns = 300 * us, std::int64_t length_ns = 1 * us) const {
        std::vector<std::string> found = gpu.breaches;
        std::multimap<std::int64_t, std::int64_t> unmatched;
        for (const FakeD3D12::Run& run : gpu.runs) {
            unmatched.emplace(run.start, run.end - run.start);
        }
        for (const GpuZoneEvent& zone : std::span(sink.zones).subspan(earlier_zones_)) {
            const std::int64_t start = raw(zone.start);
            const std::int64_t length = raw(zone.end) - start;
            const auto last = unmatched.upper_bound(start + position_ns);
            const auto run = std::find_if(unmatched.lower_bound(start - position_ns), last, [&](const auto& each) {
                return std::abs(each.second - length) <= length_ns;
            });
            if (run == last || zone.start < zone.submitted_at) {
                found.push_back("nothing ran at " + std::to_string(start) + " for " + std::to_string(length));
            } else {
                unmatched.erase(run);
            }
        }
        return found;
    }

    FakeSink& sink;
    FakeD3D12 gpu;
    VisorD3D12* d3d12;
    const Lane direct = add_lane(D3D12_COMMAND_LIST_TYPE_DIRECT);

private:
    std::size_t earlier_zones_ = sink.zones.size();
};

class D3D12Timing : public testing::TestWithParam<Calibration> {
protected:
    D3D12Timing() { start_recording(std::size_t{1} << 20); }
    ~D3D12Timing() override { stop_recording(); }

    bool is_calibrated() const { return GetParam() == Calibration::right; }

    FakeSink sink;
};

constexpr std::array calibration_names{"Calibrated", "WithNoCalibration", "CalibratedToZero", "CalibratedWrongly"};

INSTANTIATE_TEST_SUITE_P(, D3D12Timing,
                         testing::Values(Calibration::right, Calibration::fails, Calibration::zero,
                                         Calibration::twelve_seconds_off),
                         [](const auto& each) { return calibration_names[each.index]; });

// Direct3D has no narrow clocks, so the wrap is that of 64 bits. A tick is 52.08 ns.
TEST_P(D3D12Timing, IsRightAcrossAWrapAfterHoursOfRestAndForALateResult) {
    FakeGame game(sink, GetParam());
    game.gpu.first_tick = 0 - std::uint64_t{19'200} * 50;
    game.frames(game.direct, 3);
    FakeGame::restart(game.direct);
    FakeGame::zone(game.direct, 4 * ms);
    FakeGame::execute(game.direct);
    game.drain();
    EXPECT_TRUE(sink.contexts[0].wrapped);
    sink.time += 7'200 * second;
    game.frames(game.direct, 2);
    sink.time += 5 * second;
    game.frames(game.direct, 1);
    game.drain();
    EXPECT_EQ(sink.zones.size(), 7U);
    EXPECT_THAT(game.faults(is_calibrated() ? 5 * us : 31 * us, 53), IsEmpty());
    EXPECT_EQ(sink.contexts[0].calibration, is_calibrated()                    ? GpuCalibration::calibrated
                                            : GetParam() == Calibration::fails ? GpuCalibration::estimated
                                                                               : GpuCalibration::rejected);
}

TEST_P(D3D12Timing, AFullPoolCountsItsLossesAndLaterFramesAreTimed) {
    FakeGame game(sink, GetParam(), 8);
    FakeGame::zone({game.direct.queue, game.direct.timed, game.gpu.make_list(0)}, 1 * ms);
    for (int zone = 0; zone < 100; ++zone) {
        FakeGame::zone(game.direct, 10 * us);
    }
    FakeGame::execute(game.direct);
    game.drain();
    game.frames(game.direct, 50);
    game.drain();
    EXPECT_EQ(sink.zones.size(), 57U);
    EXPECT_EQ(sink.lost, 93U);
    EXPECT_THAT(game.faults(), IsEmpty());
}

TEST_P(D3D12Timing, AListRecordedOnceIsTimedAtEachRunExceptOneThatIsOverrun) {
    FakeGame game(sink, GetParam());
    FakeGame::zone(game.direct, 2 * ms);
    for (int run = 0; run < 11; ++run) {
        FakeGame::execute(game.direct);
        sink.time += run == 4 ? 1 * ms : 16 * ms;
    }
    game.drain();
    EXPECT_EQ(sink.zones.size(), 10U);
    EXPECT_EQ(sink.lost, 1U);
    EXPECT_THAT(game.faults(), IsEmpty());
}

TEST_P(D3D12Timing, AListThatIsResetWithoutAWordGivesNoStaleTime) {
    FakeGame game(sink, GetParam());
    game.frames(game.direct, 1);
    FakeD3D12::reset(game.direct.list);
    FakeGame::execute(game.direct);
    sink.time += 16 * ms;
    game.frames(game.direct, 20);
    game.drain();
    EXPECT_EQ(sink.zones.size(), 21U);
    EXPECT_EQ(sink.lost, 1U);
    EXPECT_THAT(game.faults(), IsEmpty());
}

TEST_P(D3D12Timing, ListsFromFourThreadsAreInTheOrderInWhichTheyRun) {
    FakeGame game(sink, GetParam());
    std::vector<FakeGame::Lane> lanes(4, game.direct);
    {
        std::vector<std::jthread> threads(4);
        for (std::size_t index = 0; index < 4; ++index) {
            lanes[index].list = game.gpu.make_list(0);
            threads[index] = std::jthread([&, index] {
                for (int zone = 0; zone < 10; ++zone) {
                    FakeGame::zone(lanes[index], static_cast<std::int64_t>(index + 1) * 100 * us);
                }
            });
        }
    }
    std::for_each(lanes.rbegin(), lanes.rend(), FakeGame::execute);
    game.drain();
    ASSERT_EQ(sink.zones.size(), 40U);
    for (std::size_t index = 0; index < 40; ++index) {
        const std::int64_t length = raw(sink.zones[index].end) - raw(sink.zones[index].start);
        EXPECT_EQ((length + 50 * us) / (100 * us), static_cast<std::int64_t>(4 - index / 10));
    }
    EXPECT_THAT(game.faults(), IsEmpty());
}

TEST_P(D3D12Timing, OverlappingZonesAndIdleComputeAndCopyQueuesAreAllReportedAndNothingPilesUp) {
    FakeGame game(sink, GetParam(), 6);
    const FakeGame::Lane& direct = game.direct;
    VISOR_D3D12_ZONE_BEGIN(first, direct.timed, direct.list, "first");
    VISOR_D3D12_ZONE_BEGIN(overlapping, direct.timed, direct.list, "overlapping");
    FakeD3D12::work(direct.list, 1 * ms);
    VISOR_D3D12_ZONE_END(first, direct.timed, direct.list);
    FakeD3D12::work(direct.list, 2 * ms);
    VISOR_D3D12_ZONE_END(overlapping, direct.timed, direct.list);
    FakeGame::execute(direct);
    game.gpu.runs.push_back({game.gpu.runs[0].start, game.gpu.runs[1].end});
    for (const auto type : {D3D12_COMMAND_LIST_TYPE_COMPUTE, D3D12_COMMAND_LIST_TYPE_COPY}) {
        const FakeGame::Lane lane = game.add_lane(type);
        FakeGame::zone(lane, (type + 2) * ms);
        FakeGame::execute(lane);
    }
    sink.time += 16 * ms;
    game.frames(direct, 1000);
    game.drain();
    ASSERT_EQ(sink.zones.size(), 1004U);
    EXPECT_EQ(sink.zones[2].context, sink.contexts[1].id);
    EXPECT_EQ(sink.zones[3].context, sink.contexts[2].id);
    EXPECT_EQ(game.gpu.allocators, 3);
    EXPECT_THAT(game.faults(), IsEmpty());
}

TEST_P(D3D12Timing, AnHourOfDriftStaysWithinTheStatedAccuracy) {
    for (const double ppm : {100, -100}) {
        FakeGame game(sink, GetParam());
        game.gpu.drift_ppm = ppm;
        FakeGame::zone(game.direct, 5 * ms);
        for (int step = 0; step < 7200; ++step) {
            FakeGame::execute(game.direct);
            sink.time += 10 * ms;
            VISOR_D3D12_COLLECT(game.d3d12);
            ASSERT_LE(std::abs(raw(sink.zones.back().start) - game.gpu.runs.back().start),
                      sink.contexts.back().accuracy_ns);
            sink.time += 490 * ms;
        }
        EXPECT_THAT(game.faults(is_calibrated() ? 3 * us : 31 * us, 600), IsEmpty());
    }
}

TEST_P(D3D12Timing, AQueueThatIsFarBehindHoldsBoundedMemoryAndEachZoneIsRightOrCounted) {
    FakeGame game(sink, GetParam(), 1024);
    FakeD3D12::work(game.direct.list, 100 * second);
    FakeGame::execute(game.direct);
    game.frames(game.direct, 300);
    game.drain();
    EXPECT_EQ(game.gpu.allocators, 256);
    EXPECT_EQ(sink.zones.size(), 256U);
    EXPECT_EQ(sink.lost, 44U);
    EXPECT_THAT(game.faults(is_calibrated() ? 300 * us : 101 * second), IsEmpty());
}

TEST(D3D12Queues, ADeviceThatIsRemovedAgainAndAgainLosesOnlyWhatWasInFlight) {
    start_recording(std::size_t{1} << 20);
    FakeSink sink;
    for (std::size_t round = 1; round <= 300; ++round) {
        {
            FakeGame game(sink, round % 2 == 0 ? Calibration::right : Calibration::zero);
            game.gpu.first_tick = round * 77'000'000;
            game.frames(game.direct, 2);
            FakeGame::execute(game.direct);
            game.gpu.is_removed = true;
            game.frames(game.direct, 1);
            ASSERT_THAT(game.faults(), IsEmpty());
        }
        ASSERT_EQ(sink.zones.size(), 2 * round);
        ASSERT_EQ(sink.lost, 2 * round);
    }
    stop_recording();
    EXPECT_EQ(sink.removed, 300U);
    EXPECT_THAT(sink.warnings,
                testing::AllOf(testing::SizeIs(300), testing::Each(HasSubstr("the device was removed"))));
}

TEST(D3D12Queues, ACopyQueueWithNoTimestampsIsRefusedAndStillRunsItsLists) {
    FakeSink sink;
    FakeGame game(sink, Calibration::right);
    game.gpu.times_copy_queues = false;
    testing::internal::CaptureStderr();
    const FakeGame::Lane copy = game.add_lane(D3D12_COMMAND_LIST_TYPE_COPY);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("no timestamps on copy queues"));
    game.frames(copy, 1);
    EXPECT_EQ(game.gpu.runs.size(), 1U);
}

}  // namespace
}  // namespace visor::test
