// Inspect mode, worked with the mouse and the keys.
#include <gmock/gmock.h>

#include "overlay/views/theme.hpp"
#include "tests/overlay/views/screen.hpp"
#include "tests/overlay/views/small_game.hpp"

namespace visor::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Frames 100 and 1,001 are hitches, long before the last one, which is 1,301.
class Inspect : public testing::Test {
protected:
    Inspect() {
        game->play(99);
        game->hitch(64 * millisecond);
        game->play(900);
        game->hitch(16 * millisecond);
        game->play(300);
        screen.inspect();
    }

    // Of a time after the selected frame's start, going by the ruler. It must show "+2 ms" and "+12 ms".
    float x_at(double milliseconds) const {
        const double two = screen.find("+2 ms").min.x - 4;
        const double twelve = screen.find("+12 ms").min.x - 4;
        return static_cast<float>(two + (twelve - two) * (milliseconds - 2) / 10);
    }

    // The middle of the red in the strip beside a label.
    ImVec2 red_beside(std::string_view label, int from_x = 0) const {
        const int y = static_cast<int>(screen.find(label).centre().y) + 4;
        const Area red = screen.picture().crop({from_x, y, 1920 - from_x, 1}).bounds([](Pixel pixel) {
            return pixel.near(pixel_of(colors::over_budget)) || pixel.near(pixel_of(colors::over_budget_waiting));
        });
        if (red.width == 0) throw std::runtime_error("nothing is red there");
        return {static_cast<float>(from_x + red.x + 1), static_cast<float>(y)};
    }

    void with(ImGuiKey modifier, ImGuiKey key) {
        screen.overlay.press_key(modifier, true);
        screen.tap(key);
        screen.overlay.press_key(modifier, false);
        screen.settle();
    }

    std::shared_ptr<SmallGame> game = std::make_shared<SmallGame>();
    Screen screen{game};
};

TEST_F(Inspect, OpensAtTheLatestCompleteFrameWithItsStatistics) {
    const std::string text = screen.text();
    EXPECT_THAT(text, HasSubstr("20.9 s of history"));
    EXPECT_THAT(text, HasSubstr("Frame 1,300, 16.0 ms"));
    EXPECT_THAT(text, HasSubstr("Zone Count Total Self Mean Min Max Location"));
    EXPECT_THAT(text, HasSubstr("update 1 6.00 ms 2.00 ms 6.00 ms 6.00 ms 6.00 ms game.cpp:120"));
    EXPECT_THAT(text, HasSubstr("cull batch 40 1.80 ms 1.80 ms 45.0 µs 45.0 µs 45.0 µs"));
}

TEST_F(Inspect, StaysFrozenWhileTheGameGoesOn) {
    const std::string before = screen.text();
    game->hitch(500 * millisecond);
    screen.wait(5 * one_second);
    screen.tap(ImGuiKey_End);
    EXPECT_EQ(screen.text(), before);
}

TEST_F(Inspect, OpensAtTheFrameThatTheLiveTimelineHeld) {
    screen.overlay.set_inspecting(false);
    game->play(1, {.length = 17 * millisecond});
    game->play(10);
    screen.show(VISOR_OVERLAY_TIMELINE);
    game->play(100);
    screen.inspect();
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,302, 17.0 ms"));
}

TEST_F(Inspect, ClickOnAFrameInTheGraphShowsIt) {
    screen.click(screen.find("Frame times").centre() + ImVec2(900, 20));
    const std::string before = screen.text();
    screen.wheel({1000, screen.find("Frame times").centre().y}, 2);
    screen.click(red_beside("Frame times"));
    EXPECT_THAT(before, Not(HasSubstr("load texture")));
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,001, 32.0 ms Use all history"));
    EXPECT_THAT(screen.text(), HasSubstr("physics 4.00 ms load texture 16.0 ms"));
}

TEST_F(Inspect, ClickOnAHitchInTheHistoryShowsIt) {
    screen.click(red_beside("History"));
    EXPECT_THAT(screen.text(), HasSubstr("Frame 100, 80.0 ms Use all history"));
    EXPECT_THAT(screen.text(), HasSubstr("load texture 64.0 ms"));
}

TEST_F(Inspect, HitchStandsOutInTheHistoryOfAGameThatIsAlwaysOverBudget) {
    screen.overlay.set_inspecting(false);
    game->play(500, {.length = 100 * millisecond});
    game->hitch(600 * millisecond);
    game->play(500, {.length = 100 * millisecond});
    screen.inspect();
    const int top = static_cast<int>(screen.find("History").min.y);
    const int red = screen.picture().crop({0, top, 1920, 1}).count_near(pixel_of(colors::over_budget));
    EXPECT_THAT(red, testing::AllOf(testing::Gt(4), testing::Lt(16)));
}

TEST_F(Inspect, KeysStepThroughFramesAndHitches) {
    screen.tap(ImGuiKey_LeftArrow);
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,299, 16.0 ms"));
    with(ImGuiKey_LeftShift, ImGuiKey_LeftArrow);
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,001, 32.0 ms"));
    screen.tap(ImGuiKey_RightArrow);
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,002, 16.0 ms"));
    screen.tap(ImGuiKey_H);
    EXPECT_THAT(screen.text(), HasSubstr("Frame 100, 80.0 ms"));
    with(ImGuiKey_RightShift, ImGuiKey_RightArrow);
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,001, 32.0 ms"));
    screen.tap(ImGuiKey_End);
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,300, 16.0 ms"));
}

TEST_F(Inspect, WheelZoomsAroundTheMouse) {
    const ImVec2 at{x_at(7), screen.find("cull").centre().y + 18};
    screen.wheel(at, 12);
    EXPECT_THAT(screen.text(), HasSubstr("cull batch 45.0 µs cull batch 45.0 µs"));
    screen.wheel(at, -12);
    EXPECT_NEAR(x_at(7), at.x, 2);
    EXPECT_THAT(screen.text(), HasSubstr("update 6.00 ms"));
}

TEST_F(Inspect, DragPansByAsMuchAsTheMouseMoves) {
    const float before = x_at(7);
    screen.drag({1000, 500}, {880, 500}, ImGuiMouseButton_Left);
    EXPECT_NEAR(x_at(7), before - 120, 2);
}

TEST_F(Inspect, HeldKeysZoomAndPan) {
    const float width = x_at(12) - x_at(2);
    screen.hold(ImGuiKey_S, 100 * millisecond);
    EXPECT_LT(x_at(12) - x_at(2), 0.85 * width);
    const float before = x_at(7);
    screen.hold(ImGuiKey_A, 100 * millisecond);
    EXPECT_GT(x_at(7), before + 100);
}

TEST_F(Inspect, HitchStaysVisibleWithAllOfTheHistoryInView) {
    screen.tap(ImGuiKey_Home);
    const ImVec2 hitch = red_beside("Frames");
    EXPECT_THAT(screen.text(), ContainsRegex("0 1 s 2 s .* 19 s"));
    const ImVec2 below{hitch.x + 2, screen.find("main").centre().y + 18};
    const Picture around =
        screen.picture().crop({static_cast<int>(below.x) - 10, static_cast<int>(below.y) - 7, 20, 1});
    EXPECT_GE(around.count_near(pixel_of(site_color({"load texture"}))), 4);
    screen.move(below);
    EXPECT_THAT(screen.text(), ContainsRegex("load texture(, |\nTime )64.0 ms"));
}

TEST_F(Inspect, ClickOnACrowdZoomsIntoIt) {
    screen.tap(ImGuiKey_Home);
    const ImVec2 at{900, screen.find("worker 1").centre().y};
    screen.move(at);
    EXPECT_THAT(screen.text(), ContainsRegex("[0-9]+ zones take .*\nLongest: animate, 1.50 ms\nClick to zoom in"));
    screen.click(at);
    EXPECT_THAT(screen.text(), Not(HasSubstr("0 1 s 2 s")));
}

TEST_F(Inspect, CrowdIsAsThickAsItIsBusy) {
    screen.tap(ImGuiKey_Home);
    const Picture picture = screen.picture();
    const auto thickness = [&](const char* track, const Site& site) {
        const int y = static_cast<int>(screen.find(track).centre().y);
        return picture.crop({900, y - 8, 100, 17}).count_near(pixel_of(site_color(site))) / 100.0;
    };
    EXPECT_NEAR(thickness("main", {.waiting = true}), 13, 1);
    EXPECT_NEAR(thickness("worker 1", {"animate"}), 5, 1);
}

TEST_F(Inspect, HoverShowsTimeSelfTimeAndLocation) {
    screen.move(screen.find("update").centre());
    EXPECT_THAT(screen.text(), HasSubstr("update\nTime 6.00 ms\nSelf time 2.00 ms\nStart 20.864 s on main\n"
                                         "Function Game::update\nLocation src/game.cpp:120\n"));
}

TEST_F(Inspect, ClickKeepsAZonesDetailsUntilEscape) {
    screen.click("render");
    screen.move({0, 0});
    EXPECT_THAT(screen.text(), HasSubstr("render\nTime 3.00 ms\nSelf time 3.00 ms\nText 312 draws\nValue 77\n"));
    screen.tap(ImGuiKey_Escape);
    EXPECT_THAT(screen.text(), Not(HasSubstr("312 draws")));
    EXPECT_FALSE(screen.overlay.take_requests().leave_inspect);
    screen.tap(ImGuiKey_Escape);
    EXPECT_TRUE(screen.overlay.take_requests().leave_inspect);
}

TEST_F(Inspect, DoubleClickZoomsToAZone) {
    screen.double_click(screen.find("physics").centre());
    screen.move({0, 0});
    EXPECT_LT(screen.find("physics").min.x, 230);
    EXPECT_THAT(screen.text(), Not(HasSubstr("render 3.00 ms")));
}

TEST_F(Inspect, SelectedGpuZoneShowsWhereItWasRecordedAndTheDelay) {
    screen.click("scene");
    screen.move({0, 0});
    EXPECT_THAT(screen.text(), HasSubstr("scene\nGPU time 5.00 ms\nSelf time 3.00 ms\n"
                                         "Recorded on main in render, 3.50 ms before it ran\n"
                                         "Submitted on main in present, 1.00 ms before it ran\n"));
    const Pixel marked = screen.picture().at(static_cast<int>(x_at(6.5)), static_cast<int>(screen.find("main").max.y));
    EXPECT_TRUE(marked.near(pixel_of(colors::gpu)));
    const DrawnText recorded = screen.find("Recorded 3.50 ms earlier");
    const DrawnText submitted = screen.find("Submitted 1.00 ms earlier");
    EXPECT_LT(recorded.max.x, submitted.min.x);
    EXPECT_LE(std::max(recorded.max.y, submitted.max.y), screen.find("scene").min.y) << "they would hide zones";
}

TEST_F(Inspect, SelectedRangeLimitsTheStatistics) {
    screen.drag({x_at(0.5), 500}, {x_at(5.5), 500}, ImGuiMouseButton_Right);
    const std::string text = screen.text();
    EXPECT_THAT(text, ContainsRegex("Selected range, (4.9[89]|5.0[012]) ms"));
    EXPECT_THAT(text, ContainsRegex("Location\nphysics 1 4.00 ms[^\n]*\nanimate 2 3.00 ms[^\n]*\n"));
    EXPECT_THAT(text, Not(HasSubstr("update 1")));
}

TEST_F(Inspect, StatisticsCoverAllOfTheHistoryOnRequest) {
    screen.click("Use all history");
    EXPECT_THAT(screen.text(), HasSubstr("update 1,301 7.89 s 2.60 s 6.06 ms 6.00 ms 70.0 ms"));
    EXPECT_THAT(screen.text(), HasSubstr("load texture 2 80.0 ms 80.0 ms 40.0 ms 16.0 ms 64.0 ms"));
    screen.click("GPU zones");
    EXPECT_THAT(screen.text(), HasSubstr("scene graphics 1,301 6.51 s 3.90 s 5.00 ms"));
}

TEST_F(Inspect, FramesGpuStatisticsAreOfWhatItSubmitted) {
    screen.overlay.set_inspecting(false);
    game->play(1, {.gpu = 12 * millisecond});
    game->play(1, {.gpu = 3 * millisecond});
    screen.inspect();
    screen.click("GPU zones");
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,302, 16.0 ms"));
    EXPECT_THAT(screen.text(), HasSubstr("scene graphics 1 12.0 ms 10.0 ms"));
}

TEST_F(Inspect, ClickOnATitleSortsAndThenReverses) {
    EXPECT_THAT(screen.text(), HasSubstr("Location\npresent 1"));
    screen.click("Count");
    EXPECT_THAT(screen.text(), HasSubstr("Location\ncull batch 40"));
    screen.click("Zone");
    EXPECT_THAT(screen.text(), HasSubstr("Location\nanimate 2"));
    screen.click("Zone");
    EXPECT_THAT(screen.text(), HasSubstr("Location\nupdate 1"));
}

TEST_F(Inspect, FilterTakesTheKeyboardAndNarrowsTheTable) {
    with(ImGuiKey_LeftCtrl, ImGuiKey_F);
    EXPECT_TRUE(screen.overlay.wants_text());
    screen.tap(ImGuiKey_H);
    screen.type("HYS");
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,300, 16.0 ms"));
    EXPECT_THAT(screen.text(), HasSubstr("Location\nphysics 1"));
    EXPECT_THAT(screen.text(), Not(HasSubstr("update 1")));
    screen.type("%s");
    EXPECT_THAT(screen.text(), HasSubstr("No zone matches the filter"));

    screen.overlay.set_inspecting(false);
    screen.inspect();
    EXPECT_FALSE(screen.overlay.wants_text());
    EXPECT_THAT(screen.text(), HasSubstr("update 1"));
}

TEST_F(Inspect, ClickOnATableRowDimsOtherZones) {
    const auto lit = [&](const char* name) { return screen.picture().count_near(pixel_of(site_color({name})), 0); };
    const int physics = lit("physics");
    const int update = lit("update");
    screen.click("world.cpp:42");
    EXPECT_EQ(lit("physics"), physics);
    EXPECT_LT(lit("update"), update / 10);
}

TEST_F(Inspect, ClickOnAMessageGoesToIt) {
    screen.click("Use all history");
    screen.click(screen.find("Messages", 1).centre());
    EXPECT_THAT(screen.text(), HasSubstr("1.589 s main warning rock.ktx was not cached\n16.069 s main warning"));
    screen.click("16.069 s");
    EXPECT_THAT(screen.text(), HasSubstr("load texture 16.0 ms"));
}

TEST_F(Inspect, ClickOnATracksNameFoldsIt) {
    screen.click("main");
    EXPECT_THAT(screen.text(), HasSubstr("main +1 "));
    EXPECT_THAT(screen.text(), Not(HasSubstr("physics 4.00 ms")));
}

TEST_F(Inspect, TracksScrollToTheLast) {
    screen.overlay.set_inspecting(false);
    for (int thread = 0; thread < 100; ++thread) {
        game->zone(game->track("pool " + std::to_string(thread)), game->site("job"), 0, game->now);
    }
    game->publish();
    screen.inspect();
    EXPECT_THAT(screen.text(), Not(HasSubstr("pool 99")));
    screen.wheel({50, 400}, -100);
    EXPECT_THAT(screen.text(), HasSubstr("pool 99 job"));
    screen.tap(ImGuiKey_PageUp);
    EXPECT_THAT(screen.text(), Not(HasSubstr("pool 99")));
}

TEST_F(Inspect, ButtonsMakeEachRequestOnce) {
    screen.click("Save");
    EXPECT_TRUE(screen.overlay.take_requests().save);
    EXPECT_FALSE(screen.overlay.take_requests().save);
    screen.click("Back to game");
    EXPECT_TRUE(screen.overlay.take_requests().leave_inspect);
}

TEST_F(Inspect, ChoosesTheLatestFrameForTheLiveTimeline) {
    screen.tap(ImGuiKey_L);
    screen.overlay.set_inspecting(false);
    game->hitch(30 * millisecond);
    game->play(10);
    screen.show(VISOR_OVERLAY_TIMELINE);
    EXPECT_THAT(screen.text(), HasSubstr("Latest Frame 1,311 16.0 ms"));
}

TEST_F(Inspect, HelpListsTheKeys) {
    screen.overlay.set_hotkey_names({{"F9", "Ctrl+F9", "F10"}});
    screen.tap(ImGuiKey_F1);
    for (const char* key : {"F9", "Ctrl+F9", "F10", "Escape", "F1", "L", "Left, Right", "H", "End", "Home", "F", "W, S",
                            "A, D", "Up, Down", "PageUp, PageDown", "Ctrl+F", "Wheel", "Right drag", "Double click"}) {
        EXPECT_NO_THROW(screen.find(key)) << key;
    }
}

TEST_F(Inspect, DrawsACursorOnlyIfAskedTo) {
    screen.move({1000, 600});
    const auto white = [&] { return screen.picture().crop({995, 595, 30, 30}).count_near({255, 255, 255}); };
    EXPECT_EQ(white(), 0);
    screen.overlay.set_draws_cursor(true);
    screen.settle();
    EXPECT_GT(white(), 20);
}

}  // namespace
}  // namespace visor::test
