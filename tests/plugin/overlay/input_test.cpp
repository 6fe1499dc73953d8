// What a game's keys, mouse and gamepad do in the overlay.
#include <mutex>

#include "tests/plugin/overlay/game.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/landmarks.hpp"
#include "worker/queries/records.hpp"

namespace visor::test {
namespace {

TEST_F(Game, RebindsTheHotkeysBySettingAndByVariable) {
    start(VISOR_OVERLAY_HIDDEN, "cycle=Ctrl+P,inspect=F99");
    EXPECT_FALSE(tap(f7));
    EXPECT_THAT(take_log(), HasSubstr("\"F99\" is not a key"));
    EXPECT_TRUE(tap(VISOR_KEY_A + 15, VISOR_MODIFIER_CTRL));
    EXPECT_EQ(VISOR_OVERLAY_MODE(), VISOR_OVERLAY_HUD);
    visor_stop();

    setenv("VISOR_KEYS", "save=Home", 1);
    start(VISOR_OVERLAY_HIDDEN, "cycle=Ctrl+P");
    unsetenv("VISOR_KEYS");
    EXPECT_FALSE(tap(f6));
    EXPECT_TRUE(tap(VISOR_KEY_HOME));
    visor_stop();
    ASSERT_EQ(entries_in(folder.path()), 1);
    EXPECT_EQ(std::filesystem::directory_iterator(folder.path())->path().extension(), ".visor");
}

TEST_F(Game, LeavesInspectionThroughTheUisOwnKey) {
    start(VISOR_OVERLAY_HUD);
    EXPECT_TRUE(tap(f7, VISOR_MODIFIER_SHIFT));
    EXPECT_TRUE(frames_until_drawn() && VISOR_OVERLAY_WANTS_CURSOR());
    EXPECT_TRUE(tap(VISOR_KEY_ESCAPE));
    EXPECT_TRUE(frames_until([] { return !VISOR_OVERLAY_INSPECTING(); }));
    EXPECT_EQ(VISOR_OVERLAY_MODE(), VISOR_OVERLAY_HUD);
}

bool tap_button(std::uint32_t button) {
    const bool taken = VISOR_INPUT_GAMEPAD_BUTTON(7, button, true);
    return VISOR_INPUT_GAMEPAD_BUTTON(7, button, false) && taken;
}

bool tap_with_back(std::uint32_t button) {
    EXPECT_FALSE(VISOR_INPUT_GAMEPAD_BUTTON(7, VISOR_GAMEPAD_BACK, true));
    const bool taken = tap_button(button);
    return !VISOR_INPUT_GAMEPAD_BUTTON(7, VISOR_GAMEPAD_BACK, false) && taken;
}

// What the last capture that the user asked for holds.
class SavedLandmarks {
public:
    SavedLandmarks() { visor_on_saved(note, this); }
    ~SavedLandmarks() { visor_on_saved(nullptr, nullptr); }

    std::optional<Landmarks> take() {
        const std::lock_guard lock(mutex_);
        return std::exchange(saved_, std::nullopt);
    }

private:
    static void note(const char* path, VisorSaveReason reason, void* user) {
        auto& self = *static_cast<SavedLandmarks*>(user);
        const std::lock_guard lock(self.mutex_);
        if (reason == VISOR_SAVED_ON_REQUEST) self.saved_ = find_landmarks(*open_capture(path));
    }

    std::mutex mutex_;
    std::optional<Landmarks> saved_;
};

TEST_F(Game, AGamepadAloneBookmarksAndSavesTheHistoryAndAHitch) {
    SavedLandmarks saved;
    std::optional<Landmarks> landmarks;
    start(VISOR_OVERLAY_HIDDEN);
    EXPECT_TRUE(tap_with_back(VISOR_GAMEPAD_Y) && frames_until_drawn());
    EXPECT_TRUE(tap_with_back(VISOR_GAMEPAD_B) && tap_with_back(VISOR_GAMEPAD_X));
    ASSERT_TRUE(frames_until([&] { return (landmarks = saved.take()).has_value(); }));
    EXPECT_THAT(landmarks->bookmarks, testing::ElementsAre(testing::Field(&Bookmark::text, "Bookmark 1")));

    VISOR_HITCH();
    VisorFrameStats stats;
    ASSERT_TRUE(frames_until([&] { return visor_frame_stats(&stats, sizeof stats) && stats.hitches > 0; }));
    EXPECT_TRUE(tap_with_back(VISOR_GAMEPAD_A));
    // The buttons do nothing until the history is frozen. The frames in between let the UI keep up with them.
    ASSERT_TRUE(frames_until([&] {
        tap_button(VISOR_GAMEPAD_LEFT_BUMPER);
        tap_button(VISOR_GAMEPAD_X);
        return frame() && frame() && frame() && (landmarks = saved.take()) && !landmarks->hitches.empty();
    }));
    EXPECT_TRUE(tap_button(VISOR_GAMEPAD_B));
    EXPECT_TRUE(frames_until([] { return !VISOR_OVERLAY_INSPECTING(); }));
}

TEST_F(Game, GetsTheValueThatTheUserGaveAParameter) {
    const auto enemies = [] { return visor_parameter_int("enemies", 0, 0, 1000); };
    ASSERT_EQ(enemies(), 0);
    start(VISOR_OVERLAY_HIDDEN);
    ASSERT_TRUE(wait_until([&] {
        frame();
        VisorFrameStats stats;
        return visor_frame_stats(&stats, sizeof stats);
    }));
    tap(f7, VISOR_MODIFIER_SHIFT);
    // The slider is somewhere in this column of the panel, and nothing else there minds a click.
    float y = 350;
    EXPECT_TRUE(wait_until([&] {
        VISOR_INPUT_KEY(VISOR_KEY_LEFT_CTRL, true, VISOR_MODIFIER_CTRL);
        tap(VISOR_KEY_A + 'P' - 'A', VISOR_MODIFIER_CTRL);
        VISOR_INPUT_KEY(VISOR_KEY_LEFT_CTRL, false, 0);
        y = y > 280 ? y - 10 : 350;
        VISOR_INPUT_MOUSE_MOVE(400, y, 640, 360);
        VISOR_INPUT_MOUSE_BUTTON(VISOR_MOUSE_LEFT, true);
        VISOR_INPUT_MOUSE_BUTTON(VISOR_MOUSE_LEFT, false);
        // ImGui takes one press or release in a frame.
        for (int step = 0; step < 8; ++step) {
            frame();
        }
        return enemies() > 0;
    }));
}

}  // namespace
}  // namespace visor::test
