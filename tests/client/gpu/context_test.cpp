// From raw timestamps to zones: bad clocks, nesting, and the public calls for any graphics API.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include <visor/gpu.h>

#include "client/clock.hpp"
#include "client/gpu/nesting.hpp"
#include "client/instrumentation.hpp"
#include "tests/client/gpu/simulation.hpp"
#include "tests/client/gpu/stream_reader.hpp"

namespace visor::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

void run_for(Simulation& gpu, std::int64_t ns) {
    Simulation::Buffer buffer;
    gpu.zone(buffer, 1, 10 * ms);
    for (; ns > 0; ns -= 20 * ms) {
        gpu.submit({&buffer});
        gpu.wait(20 * ms);
    }
    gpu.drain();
    gpu.restart(buffer);
}

TEST(GpuClock, ACalibrationThatIsFarOffOrZeroIsRejectedUntilItMends) {
    for (const GpuModel& model :
         {GpuModel{.calibration_error_ns = 12 * second}, GpuModel{.calibration_error_ns = -12 * second},
          GpuModel{.calibrates_to_zero = true}}) {
        FakeSink sink;
        Simulation gpu(sink, model);
        run_for(gpu, 20 * second);
        EXPECT_EQ(sink.contexts[0].calibration, GpuCalibration::rejected);
        EXPECT_GE(sink.contexts[0].accuracy_ns, Simulation::latency_ns);

        gpu.model = {};
        run_for(gpu, 20 * second);
        EXPECT_EQ(sink.contexts[0].calibration, GpuCalibration::calibrated);
        EXPECT_LE(sink.contexts[0].accuracy_ns, 20 * us);
        EXPECT_EQ(sink.zones.size(), 2000U);
        EXPECT_THAT(gpu.faults(Simulation::latency_ns + 1 * us, 200), IsEmpty());
    }
}

TEST(GpuClock, ZonesAreRightAfterTheGpusClockJumps) {
    for (const bool calibrates : {false, true}) {
        for (const std::int64_t jump : {-100 * second, 100 * second, 6 * ms}) {
            FakeSink sink;
            Simulation gpu(sink, {.calibrates = calibrates});
            run_for(gpu, 500 * ms);
            gpu.model.offset_ns += jump;
            run_for(gpu, 15 * second);
            EXPECT_EQ(sink.lost, 0U);
            sink.zones.clear();
            run_for(gpu, 1 * second);
            EXPECT_EQ(sink.zones.size(), 50U);
            // A small jump is within what submits allow, so it is found only by calibration.
            EXPECT_THAT(gpu.faults(calibrates ? 5 * us : 6 * ms, 200), IsEmpty()) << calibrates << " " << jump;
        }
    }
}

TEST(GpuClock, TheTrueRateIsMeasuredWhenTheDriverRoundsItsPeriod) {
    FakeSink sink;
    Simulation gpu(sink, {.period_ns = 52, .drift_ppm = -1600});
    run_for(gpu, 3 * second);
    sink.zones.clear();
    run_for(gpu, 1 * second);
    EXPECT_EQ(sink.zones.size(), 50U);
    EXPECT_THAT(gpu.faults(5 * us, 200), IsEmpty());
}

TEST(GpuClock, OnAQueueThatIsNeverIdleEstimatedZonesDoNotOverlap) {
    FakeSink sink;
    Simulation gpu(sink, {.drift_ppm = 100, .calibrates = false});
    std::vector<Simulation::Buffer> buffers(4);
    for (std::size_t frame = 0; frame < 3000; ++frame) {
        Simulation::Buffer& buffer = buffers[frame % 4];
        gpu.restart(buffer);
        gpu.zone(buffer, 1, 16 * ms);
        gpu.submit({&buffer});
        if (frame >= 2) gpu.wait(16 * ms);
    }
    gpu.drain();
    ASSERT_EQ(sink.zones.size(), 3000U);
    for (std::size_t i = 1; i + 1 < sink.zones.size(); ++i) {
        ASSERT_GE(sink.zones[i].start, sink.zones[i - 1].end) << i;
    }
    // The last cannot end after it was read, so it gives back the 4.8 ms that 48 s have drifted.
    EXPECT_LE(raw(sink.zones[2998].end) - raw(sink.zones[2999].start), 4900 * us);
    EXPECT_THAT(gpu.faults(sink.contexts[0].accuracy_ns, 2 * us), IsEmpty());
}

TEST(GpuClock, TimestampsThatCannotBeTrueAreLostWithOneWarning) {
    FakeSink sink;
    gpu::Context context(sink, {.name = "Graphics"});
    const gpu::Mark submit{sink.now()};
    sink.time += 10 * ms;
    const gpu::RawZone too_long{submit, submit, 5, 1 * second};
    const gpu::RawZone backwards{submit, submit, 1 * second, 5};
    context.report({&too_long, 1}, 0, submit.time);
    context.report({&backwards, 1}, 2, submit.time);
    EXPECT_THAT(sink.zones, IsEmpty());
    EXPECT_EQ(sink.lost, 4U);
    EXPECT_THAT(sink.warnings, ElementsAre(HasSubstr("is the period 1 ns?")));
}

// Zones whose ends are shuffled together, with many equal times.
std::vector<gpu::OrderedZone> random_zones(std::mt19937& random) {
    std::vector<gpu::OrderedZone> zones(1 + random() % 12);
    std::vector<std::size_t> ends(2 * zones.size());
    std::ranges::generate(ends, [next = std::size_t{0}]() mutable { return next++ / 2; });
    std::ranges::shuffle(ends, random);
    std::int64_t time = 0;
    std::uint64_t order = 0;
    for (const std::size_t index : ends) {
        gpu::OrderedZone& zone = zones[index];
        time += static_cast<std::int64_t>(random() % 3);
        const bool begins = zone.begin_order == 0;
        (begins ? zone.event.start : zone.event.end) = OsTime{time};
        (begins ? zone.begin_order : zone.end_order) = ++order;
    }
    return zones;
}

TEST(GpuNesting, DepthAndSelfTimeMatchBruteForce) {
    std::mt19937 random(1);
    const auto encloses = [](const gpu::OrderedZone& outer, const gpu::OrderedZone& inner) {
        return outer.begin_order < inner.begin_order && inner.end_order < outer.end_order;
    };
    for (int round = 0; round < 500; ++round) {
        std::vector<gpu::OrderedZone> zones = random_zones(random);
        gpu::nest(zones);
        ASSERT_TRUE(std::ranges::is_sorted(zones, {}, &gpu::OrderedZone::begin_order));
        for (const gpu::OrderedZone& zone : zones) {
            std::int64_t self = 0;
            for (std::int64_t time = raw(zone.event.start); time < raw(zone.event.end); ++time) {
                self += std::ranges::none_of(zones, [&](const gpu::OrderedZone& inner) {
                    return encloses(zone, inner) && raw(inner.event.start) <= time && time < raw(inner.event.end);
                });
            }
            ASSERT_EQ(zone.event.self_ns, self);
            ASSERT_EQ(zone.event.depth,
                      std::ranges::count_if(zones, [&](auto& outer) { return encloses(outer, zone); }));
        }
    }
}

VisorGpuSettings default_settings() {
    VisorGpuSettings settings;
    visor_gpu_default_settings(&settings, sizeof(settings));
    return settings;
}

TEST(GpuApi, FinishedTimestampsReachTheStreamOnTheCpusClock) {
    StreamReader stream;
    VisorGpuSettings settings = default_settings();
    settings.name = "Main";
    settings.api = "OpenGL";
    settings.period_ns = 2;
    settings.valid_bits = 40;
    VisorGpuContext* const context = visor_gpu_create(&settings);
    const auto gpu_clock = [](std::int64_t time) { return static_cast<std::uint64_t>(time / 2 + 5'000'000'000); };

    VISOR_DETAIL_SITE(site, "Frame", 0, 0, 0);
    const VisorGpuMark frame = visor_gpu_mark_zone(&site);
    const VisorGpuMark pass = visor_gpu_mark_zone_dynamic("Pass 12", 6, "draw", "draw.cpp", 3);
    const VisorGpuMark submit = visor_gpu_mark();
    const std::int64_t start = submit.time + 3 * ms;
    while (raw(read_os_time()) < start + 3 * ms) {
    }
    const VisorGpuMark before = visor_gpu_mark();
    visor_gpu_calibrate(context, before, gpu_clock(raw(read_os_time())));
    const VisorGpuResult results[] = {{pass, gpu_clock(start), gpu_clock(start + 500 * us)},
                                      {frame, gpu_clock(start), gpu_clock(start + 2 * ms)},
                                      {VisorGpuMark{}, 0, 0}};
    visor_gpu_report(context, submit, results, 3);
    visor_gpu_report_lost(context, submit, 5);
    visor_gpu_destroy(context);

    stream.read();
    ASSERT_THAT(stream.names(), ElementsAre("Frame", "Pass 1"));
    ASSERT_EQ(stream.contexts.size(), 1U);
    const GpuContextInfo& info = stream.contexts[0];
    EXPECT_EQ(info.name, "Main");
    EXPECT_EQ(info.api, "OpenGL");
    EXPECT_EQ(info.valid_bits, 40U);
    EXPECT_EQ(info.calibration, GpuCalibration::calibrated);
    const GpuZoneEvent& zone = stream.zones[0];
    EXPECT_EQ(zone.context, info.id);
    EXPECT_LE(std::abs(raw(zone.start) - start), info.accuracy_ns);
    EXPECT_EQ(raw(zone.end) - raw(zone.start), 2 * ms);
    EXPECT_EQ(zone.self_ns, 1500 * us);
    EXPECT_EQ(zone.recorded_on, current_track());
    EXPECT_EQ(raw(zone.recorded_at), frame.time);
    EXPECT_EQ(raw(zone.submitted_at), submit.time);
    EXPECT_EQ(stream.zones[1].depth, 1U);
    EXPECT_EQ(stream.lost, 5U);
}

TEST(GpuApi, AZoneIsMarkedOnlyWhileItsCategoryIsBeingRecorded) {
    VISOR_DETAIL_SITE(site, "Particles", 0, 2, 0);
    {
        const StreamReader stream;
        set_categories(1);
        EXPECT_EQ(visor_gpu_mark_zone(&site).site, 0U);
        set_categories(~0U);
        EXPECT_NE(visor_gpu_mark_zone(&site).site, 0U);
    }
    EXPECT_EQ(visor_gpu_mark_zone(&site).site, 0U);
}

TEST(GpuApi, BadSettingsAreRefusedWithTheirCause) {
    const auto refusal = [](const VisorGpuSettings* settings) {
        testing::internal::CaptureStderr();
        EXPECT_EQ(visor_gpu_create(settings), nullptr);
        return testing::internal::GetCapturedStderr();
    };
    VisorGpuSettings settings = default_settings();
    settings.valid_bits = 0;
    EXPECT_THAT(refusal(&settings), HasSubstr("valid_bits is 0"));
    settings = default_settings();
    settings.period_ns = std::numeric_limits<double>::quiet_NaN();
    EXPECT_THAT(refusal(&settings), HasSubstr("period_ns is nan"));
    settings = {};
    EXPECT_THAT(refusal(&settings), HasSubstr("has no size"));
    EXPECT_THAT(refusal(nullptr), HasSubstr("is null"));
}

}  // namespace
}  // namespace visor::test
