#include "overlay/views/theme.hpp"
#include "tests/plugin/vulkan_layer/on_desktop.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

using LayerSwapchain = OnDesktop;

TEST_F(LayerSwapchain, CanBeRemadeResizedAndMinimisedWhileTheOverlayIsToggled) {
    start_and_focus({built("tests/bin/layer_game"), "xlib", "0", "remake", "submit2"}, {"--overlay", "hidden"});
    ASSERT_TRUE(wait_for_line("playing"));
    ASSERT_TRUE(wait_until_shown(Shown::nothing));
    for (const Area area : {Area{0, 0, 900, 600}, Area{30, 30, 500, 450}}) {
        for (const Shown next : {Shown::hud, Shown::timeline, Shown::nothing}) {
            desktop.press("F7");
            ASSERT_TRUE(wait_until_shown(next));
            desktop.place(window, {0, 0, 1, 1});
            desktop.set_visible(window, false);
            desktop.place(window, area);
            desktop.set_visible(window, true);
            desktop.focus(window);
            ASSERT_TRUE(wait_until_shown(next));
        }
    }
    const SnapshotPtr capture = end_game();
    const std::size_t presents = zones_named(*capture, "vkQueuePresentKHR").size();
    EXPECT_THAT(main_frames_of(*capture), SizeIs(presents - 1));
    EXPECT_THAT(gpu_zones_named(*capture, "Submit"), SizeIs(presents * 2));
}

TEST_F(LayerSwapchain, OfASecondWindowAddsNoFramesAndNoOverlay) {
    start({built("tests/bin/layer_game"), "xcb", "40", "two-windows", "remake"});
    const SnapshotPtr capture = finish();
    EXPECT_THAT(zones_named(*capture, "vkQueuePresentKHR"), SizeIs(80));
    EXPECT_THAT(main_frames_of(*capture), SizeIs(39));
    EXPECT_THAT(zones_named(*capture, "Visor overlay"), SizeIs(40));
}

TEST_F(LayerSwapchain, TwoThatArePresentedFromTwoThreadsCountEachFrameOnce) {
    start({built("tests/bin/layer_game"), "xcb", "40", "two-threads"});
    const SnapshotPtr capture = finish();
    EXPECT_THAT(zones_named(*capture, "vkQueuePresentKHR"), SizeIs(80));
    EXPECT_THAT(main_frames_of(*capture), SizeIs(39));
    EXPECT_THAT(capture->gpu_contexts, SizeIs(2));
}

TEST_F(LayerSwapchain, OfTwoThatArePresentedInOneCallTheSurvivorTakesOver) {
    start({built("tests/bin/layer_game"), "xcb", "80", "one-call"});
    const SnapshotPtr capture = finish();
    const std::vector<Frame> frames = main_frames_of(*capture);
    ASSERT_THAT(frames, SizeIs(79));
    EXPECT_THAT(zones_named(*capture, "Visor overlay"), SizeIs(80));
    EXPECT_GT(gpu_zones_named(*capture, "Visor overlay").back().start, frames[70].end);
}

TEST_F(LayerSwapchain, ThatIsSrgbOrOnlyForStorageShowsTheOverlayInItsOwnColours) {
    for (const char* kind : {"srgb", "storage"}) {
        start_and_focus({built("tests/bin/layer_game"), "xcb", "0", kind}, {"--overlay", "timeline"});
        const ImU32 color = site_color({.name = "Submit"});
        const auto channel = [&](int shift) { return static_cast<int>(color >> shift & 255); };
        const Pixel submit{channel(IM_COL32_R_SHIFT), channel(IM_COL32_G_SHIFT), channel(IM_COL32_B_SHIFT)};
        EXPECT_TRUE(wait_for_window([&](const Picture& picture) { return picture.count_near(submit, 1) > 30; }))
            << kind;
        end_game();
        desktop.forget(window);
    }
}

TEST_F(LayerSwapchain, TellsTheCaptureItsGpuDriverAndResolutionWithTheOverlayHidden) {
    using testing::Contains;
    using testing::FieldsAre;
    start({"vkcube", "--c", "5", "--width", "320", "--height", "200"}, {"--overlay", "hidden"});
    const std::vector<HostFact> facts = list_of<HostFact>(*finish());
    EXPECT_THAT(facts, Contains(FieldsAre("gpu", Not(IsEmpty()))));
    EXPECT_THAT(facts, Contains(FieldsAre("driver", testing::MatchesRegex("[0-9.]+ \\(Vulkan 1[0-9.]+\\)"))));
    EXPECT_THAT(facts, Contains(FieldsAre("resolution", "320x200")));
    EXPECT_THAT(facts, Contains(FieldsAre("present mode", "FIFO")));
}

TEST_F(LayerSwapchain, MayStillExistAtExit) {
    start({built("tests/bin/layer_game"), "xcb", "20", "no-cleanup"});
    const SnapshotPtr capture = finish();
    EXPECT_THAT(main_frames_of(*capture), SizeIs(19));
    EXPECT_THAT(gpu_zones_named(*capture, "Submit"), SizeIs(40));
}

TEST_F(LayerSwapchain, WaitsAreTakenOutOfAFramesCpuTimeAndNothingElseIs) {
    start({built("tests/bin/layer_game"), "xcb", "20"}, {"--overlay", "hidden"});
    const SnapshotPtr capture = finish();
    ASSERT_THAT(main_frames_of(*capture), Not(IsEmpty()));
    for (const Frame& frame : main_frames_of(*capture)) {
        Time waits = 0;
        for (const char* call : {"vkWaitForFences", "vkAcquireNextImageKHR", "vkQueuePresentKHR"}) {
            int count = 0;
            for (const Zone& zone : zones_named(*capture, call)) {
                if (zone.end <= frame.start || zone.end > frame.end) continue;
                waits += zone.end - zone.start;
                ++count;
            }
            EXPECT_EQ(count, 1) << call;
        }
        EXPECT_LE(std::abs(frame.waited - waits), 1'000);
        // The game sleeps for 5 ms in its own code.
        EXPECT_GE(frame.length() - frame.waited, 4'900'000);
    }
}

}  // namespace
}  // namespace visor
