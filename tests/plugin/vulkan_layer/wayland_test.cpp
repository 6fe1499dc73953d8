// A game under sway, which runs in a window of the private X server and takes its keyboard and mouse from that.
#include "plugin/vulkan_layer/wayland/surface_size.hpp"
#include "tests/plugin/vulkan_layer/on_desktop.hpp"
#include "tests/support/desktop/sway.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(WaylandSurfaceSize, GrowsToTheGamesOwnScaleAsThePointerShowsIt) {
    layer::wayland::SurfaceSize size;
    size.set_pixels(1920, 1080);
    size.set_output_scale(2);
    size.note(900, 500);
    EXPECT_EQ(std::pair(size.width(), size.height()), std::pair(960, 540));
    size.note(1270, 10);
    EXPECT_EQ(std::pair(size.width(), size.height()), std::pair(1280, 720));
    size.note(10, 1060);
    EXPECT_EQ(size.width(), 1920);
    size.set_pixels(800, 600);
    EXPECT_EQ(size.width(), 400);
}

class LayerOnWayland : public OnDesktop, public testing::WithParamInterface<const char*> {
protected:
    void play(const Words& flags, Words words = {}) {
        sway.emplace(std::string("output X11-1 resolution 1200x660 scale ") + GetParam(),
                     desktop.variables({"WLR_BACKENDS=x11"}));
        window = desktop.wait_for_window(sway->process());
        desktop.move_mouse(20, 20);
        words.insert(words.begin(), {built("tests/bin/sdl_gpu_game"), "0"});
        start(words, flags, sway->variables());
        ASSERT_TRUE(wait_for_line("playing")) << game->err();
        ASSERT_THAT(game->out(), HasSubstr("driver wayland"));
    }

    std::optional<Sway> sway;
};

INSTANTIATE_TEST_SUITE_P(Scale, LayerOnWayland, testing::Values("1", "2"));

TEST_P(LayerOnWayland, AHotkeyActsOnceForEachPress) {
    ASSERT_NO_FATAL_FAILURE(play({"--overlay", "hidden"}));
    ASSERT_TRUE(wait_until_shown(Shown::nothing));
    desktop.press("F7", 2000);
    ASSERT_TRUE(wait_until_shown(Shown::hud));
    desktop.press("F7", 1);
    ASSERT_TRUE(wait_until_shown(Shown::timeline));
    EXPECT_THAT(gpu_zones_named(*open_capture(save()), "Sky"), Not(testing::IsEmpty()));
    end_game();
}

TEST_P(LayerOnWayland, InspectionKeepsTheMouseFromTheGameAndTakesText) {
    ASSERT_NO_FATAL_FAILURE(play({}));
    ASSERT_TRUE(wait_until_shown(Shown::hud));
    desktop.press("shift+F7");
    ASSERT_TRUE(wait_for_cursor(300, 400));
    ASSERT_TRUE(wait_for_cursor(1100, 600));
    desktop.click(MouseButton::middle);

    // An annotation's editor opens some frames after its key, so the first try may be too early.
    EXPECT_TRUE(wait_until([&] {
        desktop.press("End");
        desktop.press("m", 200);
        desktop.press("ctrl+a", 100);
        desktop.type("Look 1!");
        desktop.press("Return", 200);
        const std::vector<Note> notes = list_of<Note>(*open_capture(save()));
        return std::ranges::count(notes, "Look 1!", &Note::text) > 0;
    }));

    desktop.press("shift+F7");
    ASSERT_TRUE(wait_until_shown(Shown::hud));
    desktop.move_mouse(600, 400);
    desktop.click(MouseButton::right);
    EXPECT_TRUE(wait_for_line("button 3 down"));
    EXPECT_THAT(game->out(), Not(HasSubstr("button 2")));
    end_game();
}

TEST_P(LayerOnWayland, ALockedPointerMovesTheOverlaysCursor) {
    ASSERT_NO_FATAL_FAILURE(play({}, {"lock-on-click"}));
    ASSERT_TRUE(wait_until_shown(Shown::hud));
    // A lock that came while sway still had the window at its first size, beside the pointer, would leave even the
    // game without a mouse.
    desktop.move_mouse(21, 20);
    desktop.move_mouse(20, 20);
    desktop.click();
    ASSERT_TRUE(wait_for_line("button 1 down"));
    desktop.key_down("w");
    desktop.press("shift+F7");
    const auto cursor_is_at = [&](int x, int y) {
        return wait_for_window([&](const Picture& picture) {
            return picture.crop({x, y, 10, 14}).count_near({255, 255, 255}, 0) > 10;
        });
    };
    ASSERT_TRUE(cursor_is_at(20, 20));
    desktop.key_up("w");
    EXPECT_TRUE(wait_for_line("key W up"));
    // sway reports each of these as motion from where the pointer is locked.
    desktop.move_mouse(220, 170);
    ASSERT_TRUE(cursor_is_at(220, 170));
    desktop.move_mouse(120, 220);
    EXPECT_TRUE(cursor_is_at(320, 370));
    end_game();
}

}  // namespace
}  // namespace visor
