#include "plugin/overlay/controls.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <random>
#include <set>

namespace visor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::uint32_t f6 = VISOR_KEY_F1 + 5;
constexpr std::uint32_t f7 = VISOR_KEY_F1 + 6;
constexpr std::uint32_t w = VISOR_KEY_A + 22;
constexpr std::uint32_t shift = VISOR_MODIFIER_SHIFT;

std::string names(const Hotkeys& keys) {
    return chord_name(keys.cycle) + " " + chord_name(keys.inspect) + " " + chord_name(keys.save);
}

Controls drawable_controls(std::string_view keys = "") {
    Controls controls(VISOR_OVERLAY_HIDDEN, parse_hotkeys(keys).hotkeys);
    controls.set_drawable(true);
    return controls;
}

// Returns whether Visor took it.
bool tap(Controls& controls, std::uint32_t key, std::uint32_t modifiers = 0) {
    const bool taken = controls.key(key, true, modifiers);
    EXPECT_EQ(controls.key(key, false, 0), taken);
    return taken;
}

TEST(Hotkeys, AreReboundWhateverTheCaseAndSpacing) {
    EXPECT_EQ(names(parse_hotkeys("").hotkeys), "F7 Shift+F7 F6");
    const ParsedHotkeys parsed = parse_hotkeys(" Cycle = grave, inspect=alt + CTRL+pad5,,save=none,");
    EXPECT_EQ(names(parsed.hotkeys), "Grave Ctrl+Alt+Pad5 ");
    EXPECT_THAT(parsed.problems, IsEmpty());
}

TEST(Hotkeys, EveryNamedKeyHasItsOwnNameAndReachesTheUi) {
    std::set<ImGuiKey> seen;
    for (std::uint32_t key = 0; key < key_count; ++key) {
        if (key_name(key).empty()) continue;
        EXPECT_EQ(parse_hotkeys("save=" + key_name(key)).hotkeys.save.key, key);
        EXPECT_TRUE(seen.insert(imgui_key(key)).second) << key;
    }
    EXPECT_EQ(seen.size(), 107U);
    EXPECT_EQ(key_name(w) + key_name(VISOR_KEY_1 + 8) + key_name(VISOR_KEY_F13 + 11), "W9F24");
    EXPECT_EQ(imgui_key(w), ImGuiKey_W);
    EXPECT_EQ(imgui_key(VISOR_KEY_F13 + 11), ImGuiKey_F24);
    EXPECT_EQ(imgui_key(VISOR_KEY_RIGHT_SHIFT), ImGuiKey_RightShift);
}

TEST(Hotkeys, ABadEntryIsNamedAndTheOthersApply) {
    const ParsedHotkeys parsed = parse_hotkeys("cycle=F77,open=F1,inspect=Hyper+F1,inspect,inspect=Alt+,save=F2");
    EXPECT_EQ(names(parsed.hotkeys), "F7 Shift+F7 F2");
    EXPECT_THAT(parsed.problems,
                ElementsAre(HasSubstr("\"F77\" is not a key"), HasSubstr("\"open\" is not cycle"),
                            HasSubstr("\"Hyper\" is not Ctrl"), HasSubstr("no key"), HasSubstr("no key")));
}

TEST(Hotkeys, AChordBelongsToOneAction) {
    const ParsedHotkeys stolen = parse_hotkeys("cycle=F6");
    EXPECT_EQ(names(stolen.hotkeys), "F6 Shift+F7 ");
    EXPECT_THAT(stolen.problems, ElementsAre(HasSubstr("save has no key")));
    const ParsedHotkeys swapped = parse_hotkeys("cycle=F6,save=F7,inspect=Shift+F7");
    EXPECT_EQ(names(swapped.hotkeys), "F6 Shift+F7 F7");
    EXPECT_THAT(swapped.problems, IsEmpty());
}

TEST(Controls, AHotkeyActsOncePerPressAndOnlyWithItsOwnModifiers) {
    Controls controls = drawable_controls();
    for (const VisorOverlayMode next : {VISOR_OVERLAY_HUD, VISOR_OVERLAY_TIMELINE, VISOR_OVERLAY_HIDDEN}) {
        for (int repeat = 0; repeat < 5; ++repeat) {
            EXPECT_TRUE(controls.key(f7, true, 0));
        }
        EXPECT_TRUE(controls.key(f7, false, 0));
        EXPECT_EQ(controls.mode(), next);
        EXPECT_FALSE(tap(controls, w));
    }
    EXPECT_FALSE(tap(controls, f7, VISOR_MODIFIER_CTRL));
    EXPECT_FALSE(controls.shown());
    EXPECT_FALSE(controls.take_save_request());
    EXPECT_TRUE(tap(controls, f6));
    EXPECT_TRUE(controls.take_save_request());
    EXPECT_FALSE(controls.take_save_request());
    EXPECT_THAT(controls.take_events(), IsEmpty());
}

TEST(Hotkeys, GamepadChordsAreReboundApartFromTheKeys) {
    const ParsedHotkeys parsed = parse_hotkeys(
        "gamepad_cycle=rs+ls+up,gamepad_save=Back+A,gamepad_bookmark=F6,gamepad_bookmark=A+A,bookmark=Ctrl+B");
    EXPECT_EQ(gamepad_chord_name(parsed.gamepad.cycle), "LS+RS+Up");
    EXPECT_EQ(gamepad_chord_name(parsed.gamepad.save), "Back+A");
    EXPECT_EQ(gamepad_chord_name(parsed.gamepad.inspect), "");
    EXPECT_EQ(gamepad_chord_name(parsed.gamepad.bookmark), "Back+B");
    EXPECT_EQ(names(parsed.hotkeys) + " " + chord_name(parsed.hotkeys.bookmark), "F7 Shift+F7 F6 Ctrl+B");
    EXPECT_THAT(parsed.problems, ElementsAre(HasSubstr("\"F6\" is not A, B"), HasSubstr("twice"),
                                             HasSubstr("gamepad_inspect has no key")));
}

TEST(Controls, BookmarksAreNumberedAndAnnouncedOnlyWhileTheOverlayShows) {
    Controls controls = drawable_controls();
    EXPECT_TRUE(tap(controls, f6, shift));
    EXPECT_EQ(controls.take_bookmark_request(), "Bookmark 1");
    EXPECT_EQ(controls.take_bookmark_request() + controls.take_notice(), "");
    tap(controls, f7);
    tap(controls, f6, shift);
    EXPECT_EQ(controls.take_notice(), "Bookmark 2 is set");
    EXPECT_FALSE(controls.take_save_request());
}

TEST(Controls, AGamepadChordActsOncePerPressAndOnlyOnOnePad) {
    Controls controls = drawable_controls();
    EXPECT_FALSE(controls.gamepad_button(1, VISOR_GAMEPAD_BACK, true));
    EXPECT_FALSE(controls.gamepad_button(2, VISOR_GAMEPAD_Y, true));
    EXPECT_FALSE(controls.gamepad_button(1, 32, true));
    EXPECT_FALSE(controls.shown());
    for (int poll = 0; poll < 3; ++poll) {
        EXPECT_TRUE(controls.gamepad_button(1, VISOR_GAMEPAD_Y, true));
        controls.focus_lost();
    }
    EXPECT_EQ(controls.mode(), VISOR_OVERLAY_HUD);
    EXPECT_TRUE(controls.gamepad_in_use());
    tap(controls, w);
    EXPECT_FALSE(controls.gamepad_in_use());
}

TEST(Controls, TheGameGetsTheReleaseOfEveryGamepadButtonThatItSawPressed) {
    Controls controls = drawable_controls();
    std::mt19937 random(5);
    std::map<std::pair<std::uint32_t, std::uint32_t>, bool> taken_presses;
    int inspecting = 0;
    for (int step = 0; step < 20'000; ++step) {
        const std::pair<std::uint32_t, std::uint32_t> input{random() % 2, random() % 5};
        const auto press = taken_presses.find(input);
        const bool taken = controls.gamepad_button(input.first, input.second, press == taken_presses.end());
        if (press == taken_presses.end()) {
            taken_presses[input] = taken;
        } else {
            ASSERT_EQ(taken, press->second) << step;
            taken_presses.erase(press);
        }
        inspecting += controls.inspecting() ? 1 : 0;
    }
    EXPECT_TRUE(inspecting > 1000 && inspecting < 19'000) << inspecting;
}

TEST(Controls, AReleaseGoesToWhoeverGotThePress) {
    Controls controls = drawable_controls();
    EXPECT_FALSE(controls.key(w, true, 0));
    EXPECT_FALSE(controls.mouse_button(VISOR_MOUSE_RIGHT, true));
    EXPECT_TRUE(tap(controls, f7, shift));
    ASSERT_TRUE(controls.inspecting());
    EXPECT_FALSE(controls.key(w, false, 0));
    EXPECT_FALSE(controls.mouse_button(VISOR_MOUSE_RIGHT, false));

    EXPECT_TRUE(controls.key(w, true, 0));
    EXPECT_TRUE(controls.mouse_button(VISOR_MOUSE_LEFT, true));
    EXPECT_TRUE(tap(controls, f7));
    EXPECT_FALSE(controls.shown()) << "the mode from before applies again";
    EXPECT_TRUE(controls.key(w, false, 0));
    EXPECT_TRUE(controls.mouse_button(VISOR_MOUSE_LEFT, false));
    EXPECT_FALSE(tap(controls, w));
    EXPECT_FALSE(controls.mouse_wheel(0, 1));
}

TEST(Controls, AHotkeyWorksAgainWhenItsReleaseWasLostWithTheFocus) {
    Controls controls = drawable_controls();
    controls.key(f7, true, 0);
    controls.focus_lost();
    tap(controls, f7);
    EXPECT_EQ(controls.mode(), VISOR_OVERLAY_TIMELINE);
}

TEST(Controls, InputNeverGoesToAnOverlayThatNothingDraws) {
    Controls controls = drawable_controls();
    controls.set_inspecting(true);
    controls.set_drawable(false);
    EXPECT_FALSE(controls.inspecting());
    tap(controls, f7, shift);
    EXPECT_FALSE(tap(controls, w));
}

TEST(Controls, ACharacterHotkeyTypesNothingExceptIntoATextField) {
    Controls controls = drawable_controls("cycle=W");
    EXPECT_TRUE(controls.key(w, true, 0));
    EXPECT_TRUE(controls.text("w"));
    controls.key(w, false, 0);
    EXPECT_FALSE(controls.text("x"));

    controls.set_inspecting(true);
    controls.set_text_field_active(true);
    EXPECT_TRUE(controls.key(w, true, 0));
    EXPECT_TRUE(controls.text("w"));
    EXPECT_TRUE(controls.inspecting());
    EXPECT_EQ(std::get<ui_event::Text>(controls.take_events().back()).utf8, "w");
}

TEST(Controls, TheUiGetsTheMouseAsAFractionAndNothingSenseless) {
    Controls controls = drawable_controls();
    EXPECT_FALSE(controls.mouse_move(100, 150, 400, 200));
    controls.set_inspecting(true);
    const auto move = std::get<ui_event::Move>(controls.take_events().back());
    EXPECT_EQ(move.x, 0.25F);
    EXPECT_EQ(move.y, 0.75F);

    const float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_TRUE(controls.mouse_move(nan, 1, 400, 200));
    EXPECT_TRUE(controls.mouse_move(1, 1, 0, 0));
    EXPECT_TRUE(controls.mouse_wheel(0, nan));
    EXPECT_TRUE(controls.mouse_button(31, true));
    EXPECT_FALSE(controls.mouse_button(32, true));
    EXPECT_FALSE(controls.key(key_count, true, 0));
    EXPECT_THAT(controls.take_events(), IsEmpty());
}

TEST(Controls, InputThatNoDrawCollectsIsBounded) {
    Controls controls = drawable_controls();
    controls.set_inspecting(true);
    for (int turn = 0; turn < 5000; ++turn) {
        controls.mouse_wheel(0, 1);
    }
    EXPECT_LE(controls.take_events().size(), Controls::max_events);
}

}  // namespace
}  // namespace visor
