// Find zone, the flame graph, the call trees and the frame statistics.
#include "tests/overlay/views/activities.hpp"

namespace visor::test {
namespace {

// 100 frames of 16 ms, of which number 41 takes 24 ms more and number 71 takes 12 ms more, in "load texture".
class Analysis : public Activities {
protected:
    Analysis() {
        game->play(30);
        game->hitch(24 * millisecond);
        game->play(29);
        game->hitch(12 * millisecond);
        game->play(29);
        game->builder().add(Section{0, 320 * millisecond, 1, ZoneState::whole, "", "Forest"});
        screen.overlay.workspace().layout.panel_share = 0.6F;
        inspect();
        screen.click("Use all history");
    }
    void find(std::string_view name) {
        chord(ImGuiKey_LeftCtrl, ImGuiKey_G);
        screen.type(name);
        screen.tap(ImGuiKey_Enter);
    }
    void choose_forest() {
        screen.click("Section");
        open_tab("Forest");
    }
};

TEST_F(Analysis, ASearchByNameGoesBeyondTheSelectedFrame) {
    screen.tap(ImGuiKey_H);
    ASSERT_THAT(screen.text(), HasSubstr("Use all history"));
    find("update");
    EXPECT_THAT(screen.text(), HasSubstr("Count 100 "));
}

TEST_F(Analysis, FindZoneGivesTheSpreadAndStepsThroughTheWorst) {
    find("update");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Count 100 Total 636 ms Mean 6.36 ms"), HasSubstr("Median 6.00 ms"),
                                     HasSubstr("Max 30.0 ms")));
    screen.tap(ImGuiKey_G);
    EXPECT_THAT(screen.text(), HasSubstr("Start 0.640"));
    screen.tap(ImGuiKey_G);
    EXPECT_THAT(screen.text(), HasSubstr("Start 1.144"));

    open_tab("Self time");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Total 200 ms"), HasSubstr("Max 2.00 ms")));
    choose_forest();
    EXPECT_THAT(screen.text(), HasSubstr("Count 20 Total 40.0 ms"));
}

TEST_F(Analysis, FindZoneGroupsByThreadParentAndText) {
    find("cull batch");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("worker 1 2,000 90.0 ms"), HasSubstr("worker 2 2,000 90.0 ms")));
    screen.click("By parent");
    EXPECT_THAT(screen.text(), HasSubstr("cull 4,000 180 ms"));
    find("render");
    screen.click("By text");
    EXPECT_THAT(screen.text(), HasSubstr("312 draws 100 300 ms"));
    find("shadows");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("By context"), HasSubstr("Count 100 Total 200 ms")));
    find("no such");
    EXPECT_THAT(screen.text(), HasSubstr("No zone here has that name."));
}

TEST_F(Analysis, TheFlameGraphIsToScaleAndZooms) {
    open_tab("Flame graph");
    choose_forest();
    const auto last = [&](std::string_view name) {
        return screen.find(name, std::ranges::count(screen.texts(), name, &DrawnText::text) - 1);
    };
    // A frame has 16 ms on main and 2.5 on each worker, and "update" is the first 6.
    const float expected = (1920.0F - 2 * last("update").min.x) * 6 / 21;
    EXPECT_NEAR(last("render").min.x - last("update").min.x, expected, 10);
    EXPECT_GT(last("physics").min.y, last("update").max.y);
    screen.move(last("physics").centre());
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Total 80.0 ms, 19"), HasSubstr("Per frame 4.00 ms")));

    const float left = last("update").min.x;
    screen.click(last("cull").centre());
    EXPECT_NEAR(last("cull batch").min.x, left, 1);
    screen.tap(ImGuiKey_Backspace);
    EXPECT_GT(last("cull batch").min.x, 1000);
}

TEST_F(Analysis, TheCallTreesUnfoldFromCallersOrFromCallees) {
    open_tab("Call tree");
    EXPECT_THAT(screen.text(),
                AllOf(ContainsRegex("update 636 ms [0-9.]+% 200 ms 100 6.36 ms"), Not(HasSubstr("physics 400 ms"))));
    open_tab("update");
    EXPECT_THAT(screen.text(), ContainsRegex("physics 400 ms [0-9.]+% 400 ms 100 [^\n]*\nload texture 36.0 ms"));

    screen.click("Bottom-up");
    open_tab("load texture");
    EXPECT_THAT(screen.text(), ContainsRegex("load texture 36.0 ms [^\n]*\nupdate 36.0 ms"));
    screen.tap(ImGuiKey_G);
    EXPECT_THAT(screen.text(), HasSubstr("Count 2 Total 36.0 ms"));
}

TEST_F(Analysis, FrameStatisticsCoverTheScopeAndLeadToTheWorstFrame) {
    open_tab("Frame stats");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("100 frames, 61.1 fps, 1% low 25.0 fps"),
                                     HasSubstr("Max 40.0 ms 33.0 ms 5.00 ms"), HasSubstr("Over budget 2 2 0")));
    screen.tap(ImGuiKey_G);
    EXPECT_THAT(screen.text(), HasSubstr("Frame 41, 40.0 ms"));
    choose_forest();
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("20 frames, 62.5 fps"), HasSubstr("Max 16.0 ms 9.00 ms 5.00 ms")));
}

}  // namespace
}  // namespace visor::test
