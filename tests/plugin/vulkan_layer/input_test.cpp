#include "tests/plugin/vulkan_layer/on_desktop.hpp"
#include "tests/support/open_capture.hpp"

namespace visor {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// As the game prints them: X's key codes.
const std::string key_w = "key 25";
const std::string key_e = "key 26";
const std::string key_shift = "key 50";
const std::string key_f7 = "key 73";

bool pointer_can_leave(Desktop& desktop) {
    desktop.move_mouse(900, 700);
    return run({"xdotool", "getmouselocation"}, desktop.variables()).out.starts_with("x:900 y:700");
}

class LayerInput : public OnDesktop, public testing::WithParamInterface<const char*> {
protected:
    void play(const Words& flags, const std::string& word = "remake") {
        start_and_focus({built("tests/bin/layer_game"), GetParam(), "0", word}, flags);
        ASSERT_TRUE(wait_for_line("playing"));
    }
};

TEST_P(LayerInput, AHotkeyActsOnceForEachPressAndOnlyWithTheFocus) {
    ASSERT_NO_FATAL_FAILURE(play({"--overlay", "hidden"}));
    desktop.focus(desktop.open_other_window());
    desktop.press("F7", 500);
    desktop.focus(window);
    desktop.press("ctrl+F7");
    ASSERT_TRUE(wait_for_line(key_f7 + " up"));
    EXPECT_THAT(zones_named(*open_capture(save()), "Visor overlay"), IsEmpty());

    desktop.press("F7", 2000);
    ASSERT_TRUE(wait_until_shown(Shown::hud));
    desktop.press("F7", 0);
    ASSERT_TRUE(wait_until_shown(Shown::timeline));
    end_game();
}

TEST_P(LayerInput, InspectionKeepsTheMouseAndKeysFromTheGameAndGivesThemBack) {
    ASSERT_NO_FATAL_FAILURE(play({}));
    desktop.press("shift+F7");
    ASSERT_TRUE(wait_until([&] { return desktop.focused() != window; }));
    // No key is left stuck.
    EXPECT_TRUE(wait_for_line(key_shift + " up"));
    EXPECT_TRUE(wait_for_line(key_f7 + " up"));
    ASSERT_TRUE(wait_for_cursor(300, 400));
    desktop.place(window, {0, 0, 1000, 700});
    ASSERT_TRUE(wait_for_window([](const Picture& picture) { return picture.at(999, 699) != Pixel{}; }));
    ASSERT_TRUE(wait_for_cursor(900, 650));
    desktop.click(MouseButton::middle);
    desktop.press("w");

    desktop.press("shift+F7");
    ASSERT_TRUE(wait_until([&] { return desktop.focused() == window; }));
    ASSERT_TRUE(wait_until_shown(Shown::hud));
    desktop.click(MouseButton::right);
    desktop.press("e");
    EXPECT_TRUE(wait_for_line("button 3 down"));
    EXPECT_TRUE(wait_for_line(key_e + " down"));
    EXPECT_THAT(game->out(), Not(HasSubstr("button 2")));
    EXPECT_THAT(game->out(), Not(HasSubstr(key_w)));
    end_game();
}

TEST_P(LayerInput, AHotkeyOfShiftAndADigitIsTheSameKeyInEachLayout) {
    ASSERT_NO_FATAL_FAILURE(play({"--overlay", "hidden", "--keys", "cycle=Shift+1"}));
    for (const auto& [layout, next] : {std::pair("us", Shown::hud), std::pair("fr", Shown::timeline)}) {
        ASSERT_EQ(run({"setxkbmap", layout}, desktop.variables()).status, 0);
        desktop.press("shift+10");  // by its code
        ASSERT_TRUE(wait_until_shown(next)) << layout;
    }
    end_game();
}

TEST_P(LayerInput, ALockedPointerIsFreedForInspectionAndLockedAgain) {
    ASSERT_NO_FATAL_FAILURE(play({}, "lock"));
    const auto can_leave = [&] { return pointer_can_leave(desktop); };
    ASSERT_FALSE(can_leave());
    desktop.key_down("w");
    desktop.press("shift+F7");
    ASSERT_TRUE(wait_until(can_leave));
    ASSERT_TRUE(wait_for_cursor(300, 400));
    desktop.click(MouseButton::middle);
    desktop.key_up("w");
    ASSERT_TRUE(wait_until([&] { return desktop.focused() != window; }));
    EXPECT_TRUE(wait_for_line(key_w + " up"));
    desktop.click(MouseButton::middle);

    desktop.press("shift+F7");
    ASSERT_TRUE(wait_until([&] { return !can_leave(); }));
    desktop.click(MouseButton::right);
    EXPECT_TRUE(wait_for_line("button 3 down"));
    EXPECT_THAT(game->out(), Not(HasSubstr("button 2")));
    end_game();
}

TEST_P(LayerInput, TheGameCanEndDuringInspection) {
    ASSERT_NO_FATAL_FAILURE(play({}));
    desktop.press("shift+F7");
    ASSERT_TRUE(wait_for_cursor(300, 400));
    EXPECT_THAT(main_frames_of(*end_game()), Not(IsEmpty()));
}

using SdlInput = OnDesktop;

TEST_F(SdlInput, InRelativeModeKeepsItsMouseOutsideInspectionOnly) {
    start_and_focus({built("tests/bin/sdl_gpu_game"), "0", "lock"});
    ASSERT_TRUE(wait_for_line("playing"));
    desktop.place(window, {0, 0, 800, 600});
    ASSERT_TRUE(wait_until([&] { return !pointer_can_leave(desktop); }));
    desktop.press("shift+F7");
    ASSERT_TRUE(wait_until([&] { return pointer_can_leave(desktop); }));
    ASSERT_TRUE(wait_for_cursor(300, 400));
    ASSERT_TRUE(wait_for_cursor(400, 300));
    desktop.click(MouseButton::middle);
    desktop.press("shift+F7");
    ASSERT_TRUE(wait_until([&] { return !pointer_can_leave(desktop); }));
    desktop.click(MouseButton::right);
    EXPECT_TRUE(wait_for_line("button 3 down"));
    EXPECT_THAT(game->out(), Not(HasSubstr("button 2")));
    end_game();
}

INSTANTIATE_TEST_SUITE_P(, LayerInput, testing::Values("xcb", "xlib"),
                         [](const testing::TestParamInfo<const char*>& each) { return each.param; });

}  // namespace
}  // namespace visor
