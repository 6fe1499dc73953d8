// A game that links the plugin, started with the layer as well.
#include "tests/plugin/vulkan_layer/on_desktop.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class LayerWithPlugin : public OnDesktop {
protected:
    void expect_one_recording_led_by_the_game(const Snapshot& capture) const {
        EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
        const std::size_t presents = zones_named(capture, "vkQueuePresentKHR").size();
        ASSERT_GE(presents, 10);
        EXPECT_THAT(zones_named(capture, "Update"), SizeIs(presents));
        // It marks every second present. Before its first mark, the layer's one frame stands.
        EXPECT_THAT(main_frames_of(capture), SizeIs(presents / 2));
        EXPECT_THAT(zones_named(capture, "Visor overlay"), IsEmpty());
        ASSERT_THAT(capture.gpu_contexts, SizeIs(1));
        EXPECT_EQ(capture.gpu_contexts.begin()->second.info.name, "The game's queue");
        EXPECT_THAT(gpu_zones_named(capture, "Clear"), SizeIs(presents));
        EXPECT_THAT(gpu_zones_named(capture, "Submit"), IsEmpty());
    }

    const std::string program = built("tests/bin/layer_game_with_plugin");
};

TEST_F(LayerWithPlugin, HasOneRecordingAndOneOverlay) {
    start_and_focus({program, "xcb", "0"});
    ASSERT_TRUE(wait_for_line("playing"));
    ASSERT_TRUE(wait_until_shown(Shown::hud));
    expect_one_recording_led_by_the_game(*end_game());
}

TEST_F(LayerWithPlugin, HasOneRecordingWhenTheGameShipsItsOwnCopyOfTheLibrary) {
    const ScratchFolder shipped;
    fs::copy_file(built("lib/libvisor.so.1"), shipped / "libvisor.so.1");
    start_and_focus({program, "xlib", "0"}, {}, {"LD_LIBRARY_PATH=" + shipped.path().string()});
    ASSERT_TRUE(wait_for_line("playing"));
    const std::string mapped = read_file("/proc/" + std::to_string(game->id()) + "/maps");
    ASSERT_THAT(mapped, HasSubstr(shipped / "libvisor.so.1"));
    ASSERT_THAT(mapped, HasSubstr(built("lib/libvisor.so")));
    ASSERT_TRUE(wait_until_shown(Shown::hud));
    expect_one_recording_led_by_the_game(*end_game());
}

TEST_F(LayerWithPlugin, AHotkeyThatBothHearActsOnce) {
    start_and_focus({program, "xcb", "0", "slow-input"}, {"--overlay", "hidden"});
    ASSERT_TRUE(wait_for_line("playing"));
    desktop.press("F7", 0);
    ASSERT_TRUE(wait_for_line("key 73 up"));
    desktop.press("F7", 0);
    desktop.press("e");
    ASSERT_TRUE(wait_for_line("key 26 up"));
    EXPECT_TRUE(wait_until_shown(Shown::timeline));
    end_game();
}

}  // namespace
}  // namespace visor
