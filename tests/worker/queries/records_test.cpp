// The queries over frames, GPU zones, plots and messages.

#include <cmath>

#include <gmock/gmock.h>

#include "tests/support/synthetic_recording.hpp"
#include "tests/worker/rig.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/lanes.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/plots.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::Field;

class Records : public testing::Test {
protected:
    void gpu_zone(GpuContextId context, TimeRange range, Time submitted, std::uint32_t depth = 0) {
        recording.add(context, {pass, range.start, range.end, range.length(), depth, track, 0, track, submitted});
    }

    SyntheticRecording recording;
    const TrackId track = recording.track("main");
    const SiteId pass = recording.site("pass");
    const GpuContextId graphics = recording.gpu_context({.name = "graphics"});
    const GpuContextId compute = recording.gpu_context({.name = "compute"});
};

TEST_F(Records, FrameStatisticsUseTheNearestRank) {
    Time time = 0;
    for (std::uint64_t number = 1; number <= 200; ++number) {
        const Time length = static_cast<Time>(number * 77 % 200 + 1) * ms;
        recording.add(main_frames, Frame{number, time, time + length});
        time += length;
        if (number % 64 == 0) recording.seal();
    }
    const SnapshotPtr snapshot = recording.publish();
    const FrameStatistics s = frame_statistics(frames_in(*snapshot, main_frames, always));
    EXPECT_EQ(std::tuple(s.count, s.mean, s.p50, s.p99, s.max, s.slowest_percent),
              std::tuple(200U, 100'500'000, 100 * ms, 198 * ms, 200 * ms, 199'500'000));
    const std::vector<Frame> latest = latest_frames(*snapshot, main_frames, 70);
    ASSERT_EQ(latest.size(), 70U);
    EXPECT_EQ(latest.front().number, 131U);
}

TEST_F(Records, AFramesGpuTimeIsTheUnionOfWhatItSubmittedOnceAllIsIn) {
    recording.add(main_frames, Frame{1, 0, 10 * ms, 4 * ms});
    recording.add(main_frames, Frame{2, 10 * ms, 20 * ms});
    gpu_zone(graphics, {11 * ms, 15 * ms}, 5 * ms);
    gpu_zone(graphics, {12 * ms, 13 * ms}, 5 * ms, 1);
    gpu_zone(compute, {14 * ms, 17 * ms}, 6 * ms);
    gpu_zone(graphics, {21 * ms, 22 * ms}, 15 * ms);
    const auto costs = [&] {
        const SnapshotPtr snapshot = recording.publish();
        return frame_costs(*snapshot, frames_in(*snapshot, main_frames, always));
    };
    EXPECT_EQ(costs()[0].gpu, std::nullopt);
    gpu_zone(compute, {23 * ms, 24 * ms}, 16 * ms);
    EXPECT_EQ(costs()[0].cpu, 6 * ms);
    EXPECT_EQ(costs()[0].gpu, 6 * ms);
    EXPECT_EQ(costs()[0].gpu_end, 17 * ms);
    EXPECT_EQ(costs()[1].gpu, std::nullopt);
}

TEST_F(Records, TheBoundIsWhicheverIsBusyThroughout) {
    const auto bound = [](Time cpu, std::optional<Time> gpu) { return bound_by({{{Frame{1, 0, 100}, cpu, gpu}}}); };
    EXPECT_EQ(bound(95, 40), Bound::cpu);
    EXPECT_EQ(bound(30, 95), Bound::gpu);
    EXPECT_EQ(bound(100, 95), Bound::gpu);
    EXPECT_EQ(bound(30, 40), Bound::waiting);
    EXPECT_EQ(bound(95, std::nullopt), Bound::unknown);
}

TEST_F(Records, BelowThatTheBoundIsTheOneThatTheFramesFollow) {
    std::vector<FrameCost> gpu_then_cpu;
    std::vector<FrameCost> cpu_then_gpu;
    std::vector<FrameCost> vsync;
    for (Time frame = 0; frame < 30; ++frame) {
        const Time work = 10 * ms + frame % 5 * ms / 2;
        gpu_then_cpu.push_back({Frame{1, 0, work + 5 * ms}, 4 * ms, work});
        cpu_then_gpu.push_back({Frame{1, 0, work + 5 * ms}, work, 4 * ms});
        vsync.push_back({Frame{1, 0, 16 * ms + frame % 5 * 1000}, 4 * ms, work});
    }
    vsync.push_back({Frame{1, 0, 48 * ms}, 4 * ms, 40 * ms});
    EXPECT_EQ(bound_by(gpu_then_cpu), Bound::gpu);
    EXPECT_EQ(bound_by(cpu_then_gpu), Bound::cpu);
    EXPECT_EQ(bound_by(vsync), Bound::waiting);
}

TEST_F(Records, OverlappingGpuZonesGetLanesOfTheirOwnWithTheirChildrenBelow) {
    gpu_zone(graphics, {150, 400}, 2);
    gpu_zone(graphics, {300, 350}, 2, 1);
    gpu_zone(graphics, {100, 200}, 1);
    const SnapshotPtr snapshot = recording.publish();
    LaneCache cache(1 << 20);
    EXPECT_THAT(gpu_lanes(*snapshot, cache, graphics, always, 1),
                ElementsAre(ElementsAre(Field(&Strip::start, 100)), ElementsAre(Field(&Strip::start, 150)),
                            ElementsAre(Field(&Strip::start, 300))));
    EXPECT_EQ(gpu_zone_at(*snapshot, graphics, 1, 170).value().submitted_at, 2);
    EXPECT_EQ(gpu_zone_statistics(*snapshot, {100, 360}).at(0).summary.total, 150);
    const GpuContext& context = snapshot->gpu_contexts.at(graphics);
    EXPECT_EQ(std::tie(context.first_seen, context.zone_count, context.submitters),
              std::tuple(100, 3U, std::vector{track}));
}

TEST_F(Records, APlotKeepsItsSpikesAndSurvivesValuesThatAreNoNumbers) {
    const SiteId plot = recording.site("plot");
    const std::vector<double> values{1, std::nan(""), 900, HUGE_VAL, 2, -HUGE_VAL, 3, 4, 5};
    for (std::size_t index = 0; index < values.size(); ++index) {
        recording.add(plot, PlotPoint{static_cast<Time>(index) * 10, values[index]});
        if (index % 2 == 1) recording.seal();
    }
    const SnapshotPtr snapshot = recording.publish();
    const PlotCurve coarse = plot_curve(*snapshot, plot, always, 50);
    ASSERT_EQ(coarse.samples.size(), 2U);
    EXPECT_EQ(
        std::tuple(coarse.min, coarse.max, coarse.samples[0].max, coarse.samples[0].last, coarse.samples[0].count),
        std::tuple(1, 900, 900, 2, 5U));
    EXPECT_THAT(plot_curve(*snapshot, plot, {62, 68}, 1).samples,
                ElementsAre(Field(&PlotSample::last, 3), Field(&PlotSample::last, 4)));
    EXPECT_TRUE(std::isnan(plot_curve(*snapshot, plot, always, 1).samples[1].last));
}

TEST_F(Records, MessagesFromOverlappingBlocksComeInOrderOfTime) {
    for (const Time time : {10, 40, 20, 30, 50}) {
        recording.add(
            Message{time, track, time == 20 ? VISOR_SEVERITY_ERROR : VISOR_SEVERITY_INFO, std::to_string(time)});
        if (time == 40) recording.seal();
    }
    const SnapshotPtr snapshot = recording.publish();
    EXPECT_THAT(message_texts(*snapshot), ElementsAre("10", "20", "30", "40", "50"));
    EXPECT_THAT(messages_in(*snapshot, {0, 45}, 2), ElementsAre(Field(&Message::time, 30), Field(&Message::time, 40)));
    const std::vector<MessageCluster> clusters = message_clusters(*snapshot, always, 35);
    ASSERT_EQ(clusters.size(), 2U);
    EXPECT_EQ(std::tie(clusters[0].count, clusters[0].gravest.text), std::tuple(3U, "20"));
}

}  // namespace
}  // namespace visor
