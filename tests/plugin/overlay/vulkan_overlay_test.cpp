// The overlay's drawing, as a game sees it.
#include <atomic>
#include <cmath>
#include <thread>

#include "tests/plugin/overlay/game.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/records.hpp"

namespace visor::test {
namespace {

TEST_F(Game, TogglesWhileTheSwapchainIsRemadeAndMinimised) {
    start(VISOR_OVERLAY_HIDDEN);
    const int own_allocations = driver_spy().allocations;
    int shown = 0;
    for (std::uint32_t number = 1; number <= 84; ++number) {
        if (number == 3) {
            EXPECT_EQ(driver_spy().allocations + driver_spy().pipelines, own_allocations) << "it was never shown";
        }
        if (number % 3 == 0) tap(f7);
        if (number % 7 == 0) {
            const std::uint32_t made = number / 7;
            make_swapchain({.extent = {480 + made % 4 * 101, 300 + made % 3 * 67},
                            .images = 2 + made % 3,
                            .dynamic_rendering = made % 2 == 0});
        }
        if (number % 20 == 0) {
            swapchain->frame([&](VkCommandBuffer commands) {
                EXPECT_FALSE(visor_vulkan_overlay_draw(overlay, commands, {0, 0}));
            });
        }
        const bool hidden = number / 3 % 3 == 0;
        ASSERT_TRUE(hidden || frames_until_drawn());
        frame([&shown, hidden, number](const Shot& shot) {
            const int covered = covered_pixels(shot.picture());
            EXPECT_TRUE(hidden ? covered == 0 : covered > 5000) << covered << " pixels in frame " << number;
            shown += hidden ? 0 : 1;
        });
        // Each of four frames in flight may hold geometry, a pipeline and two textures.
        EXPECT_LE(driver_spy().allocations - own_allocations, 12);
        EXPECT_LE(driver_spy().pipelines, 5);
    }
    swapchain->finish();
    EXPECT_EQ(shown, 55);
}

// Six tracks of zones that are too wide to be merged. The timeline holds the longest recent frame,
// so this one lasts longer than the `pause` before it.
void record_dense_frame(std::chrono::nanoseconds pause) {
    constexpr int columns = 400;
    std::array<std::array<VisorZone, 12>, 6> tracks{};
    VISOR_FRAME();
    for (int column = 0; column < columns; ++column) {
        for (std::size_t track = 0; track < tracks.size(); ++track) {
            VISOR_FIBER_ENTER(track + 1, nullptr);
            std::ranges::for_each(tracks[track], visor_zone_end);
            std::ranges::generate(tracks[track], [&] {
                return column + 1 < columns ? visor_zone_begin_dynamic("zone", 4, "", 0, "", 0, 1) : 0;
            });
        }
        const auto end = std::chrono::steady_clock::now() + 2 * pause / columns;
        while (std::chrono::steady_clock::now() < end) {
        }
    }
    VISOR_FIBER_LEAVE();
    VISOR_FRAME();
}

TEST_F(Game, GoesFromTheHudToAHugeTimelineAndResizesWithThreeFramesInFlight) {
    start(VISOR_OVERLAY_HUD);
    VISOR_OVERLAY_SET_SCALE(0.5F);
    make_swapchain({.extent = {2560, 1440}, .images = 3, .late = true});
    for (int hud = 0; hud < 4; ++hud) {
        ASSERT_TRUE(frames_until_drawn());
    }
    EXPECT_LT(driver_spy().vertices, 10'000U);
    tap(f7);
    auto paused_at = std::chrono::steady_clock::now();
    ASSERT_TRUE(frames_until([&] {
        record_dense_frame(std::chrono::steady_clock::now() - paused_at);
        paused_at = std::chrono::steady_clock::now();
        return driver_spy().vertices > 65'536;
    })) << driver_spy().vertices;

    // The old images are still in flight.
    const std::unique_ptr<OffscreenSwapchain> old = std::move(swapchain);
    make_swapchain({.extent = {1280, 720}, .images = 3, .late = true});
    int covered = 0;
    for (int resized = 0; resized < 4; ++resized) {
        old->frame([](VkCommandBuffer) {});
        EXPECT_TRUE(frame([&](const Shot& shot) { covered = covered_pixels(shot.picture()); }));
    }
    swapchain->finish();
    EXPECT_GT(covered, 100'000);
}

TEST_F(Game, LosesOnlyTheOverlayWhenTheDeviceIsOutOfMemory) {
    start(VISOR_OVERLAY_HUD);
    VISOR_OVERLAY_SET_INSPECTING(true);
    driver_spy().out_of_memory = true;
    EXPECT_TRUE(wait_until([&] { return frame() || !VISOR_OVERLAY_INSPECTING(); }));
    EXPECT_FALSE(frame());
    EXPECT_EQ(take_log(),
              "visor: the overlay is off, and recording goes on: vkAllocateMemory failed with "
              "VK_ERROR_OUT_OF_DEVICE_MEMORY\n");
    EXPECT_TRUE(visor_is_recording());
    EXPECT_FALSE(VISOR_INPUT_MOUSE_BUTTON(VISOR_MOUSE_LEFT, true));

    driver_spy().out_of_memory = false;
    VISOR_VULKAN_OVERLAY_SET_TARGET(overlay, &target);
    ASSERT_TRUE(frames_until_drawn());
    EXPECT_TRUE(frame([](const Shot& shot) { EXPECT_GT(covered_pixels(shot.picture()), 5000); }));
}

TEST_F(Game, IsToldWhatIsWrongWithATarget) {
    start(VISOR_OVERLAY_HUD);
    const auto expect_refusal = [&](auto VisorVulkanTarget::*member, auto value, const char* cause) {
        VisorVulkanTarget bad = target;
        bad.*member = value;
        EXPECT_EQ(visor_vulkan_overlay_create(vulkan, &bad), nullptr);
        EXPECT_FALSE(visor_vulkan_overlay_set_target(overlay, &bad));
        EXPECT_THAT(take_log(), HasSubstr(cause));
        EXPECT_FALSE(frame());
    };
    expect_refusal(&VisorVulkanTarget::size, 0U, "size is 0");
    expect_refusal(&VisorVulkanTarget::format, VK_FORMAT_UNDEFINED, "format is undefined");
    expect_refusal(&VisorVulkanTarget::samples, VkSampleCountFlagBits{}, "samples is 0");
    expect_refusal(&VisorVulkanTarget::frames_in_flight, 65U, "frames_in_flight is 65");
    expect_refusal(&VisorVulkanTarget::white_nits, NAN, "white_nits is nan");
    EXPECT_FALSE(visor_vulkan_overlay_draw(nullptr, VK_NULL_HANDLE, {1, 1}));
    VISOR_VULKAN_OVERLAY_SET_TARGET(overlay, &target);
    EXPECT_TRUE(frames_until_drawn());
}

TEST_F(Game, TellsTheCaptureItsGpuAndItsLatestResolutionWithTheOverlayHidden) {
    start(VISOR_OVERLAY_HIDDEN);
    EXPECT_FALSE(frame());
    make_swapchain({.extent = {480, 300}});
    EXPECT_FALSE(frame());
    EXPECT_TRUE(tap(f6));
    visor_stop();
    ASSERT_EQ(entries_in(folder.path()), 1);
    const auto facts = list_of<HostFact>(*open_capture(std::filesystem::directory_iterator(folder.path())->path()));
    EXPECT_THAT(facts, testing::Contains(testing::FieldsAre("gpu", testing::Not(IsEmpty()))));
    EXPECT_THAT(facts, testing::Contains(testing::FieldsAre("driver", HasSubstr("Vulkan 1."))));
    EXPECT_THAT(facts, testing::Contains(testing::FieldsAre("resolution", "480x300")));
}

TEST_F(Game, ShowsOneFrameImageAfterAnotherWithThreeFramesInFlight) {
    start(VISOR_OVERLAY_HIDDEN);
    make_swapchain({.extent = {640, 480}, .images = 3, .late = true});
    VisorFrameStats stats;
    std::uint32_t number = 0;
    ASSERT_TRUE(wait_until([&] {
        const std::vector<std::uint32_t> pixels(64 * 36, ++number % 2 == 0 ? 0x00FF00 : 0x0000FF);
        VISOR_FRAME_IMAGE(pixels.data(), 64, 36, 64 * 4, 0);
        frame();
        return visor_frame_stats(&stats, sizeof stats) && number > 20;
    }));
    const int own_allocations = driver_spy().allocations;
    VISOR_OVERLAY_SET_INSPECTING(true);
    int greens = 0;
    int reds = 0;
    int step = 0;
    EXPECT_TRUE(wait_until([&] {
        // Down the toolbar, the history and the graph, over the newest frames.
        ++step;
        VISOR_INPUT_MOUSE_MOVE(static_cast<float>(625 - step % 7 * 5), static_cast<float>(40 + step % 9 * 10), 640,
                               480);
        frame([&](const Shot& shot) {
            const Picture picture = shot.picture();
            greens += picture.count_near({0, 255, 0}) > 40'000 ? 1 : 0;
            reds += picture.count_near({255, 0, 0}) > 40'000 ? 1 : 0;
        });
        return greens > 8 && reds > 8;
    }));
    swapchain->finish();
    // Each of four frames in flight may hold geometry, two textures of the font and a picture.
    EXPECT_LE(driver_spy().allocations - own_allocations, 16);
}

TEST_F(Game, DrawsWhileOtherThreadsFeedInputAndRestartTheRecording) {
    visor_stay_dormant();
    VISOR_OVERLAY_SET_MODE(VISOR_OVERLAY_HUD);
    EXPECT_FALSE(tap(f7) || frame());
    start(VISOR_OVERLAY_HUD);
    ASSERT_TRUE(frames_until_drawn());
    swapchain->finish();
    visor_stop();
    EXPECT_FALSE(tap(f7) || frame());

    std::atomic<int> drawn{0};
    std::atomic<bool> done{false};
    const std::jthread player([&] {
        wait_until([&] {
            tap(f7, VISOR_MODIFIER_SHIFT);
            VISOR_INPUT_MOUSE_MOVE(100, 100, 640, 360);
            VISOR_INPUT_MOUSE_WHEEL(0, 1);
            return done.load();
        });
    });
    const std::jthread console([&] {
        for (int recording = 0; recording < 10; ++recording) {
            const int before = drawn;
            start(VISOR_OVERLAY_TIMELINE);
            EXPECT_TRUE(wait_until([&] { return drawn > before + 2; }));
            visor_stop();
        }
        done = true;
    });
    while (!done) {
        drawn += frame() ? 1 : 0;
    }
}

}  // namespace
}  // namespace visor::test
