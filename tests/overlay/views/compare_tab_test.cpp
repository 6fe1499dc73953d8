// The Compare tab, on two ranges and on two captures.
#include "overlay/analysis/compare_sides.hpp"
#include "tests/overlay/views/activities.hpp"

namespace visor::test {
namespace {

// 0.8 s of the usual frames, the section "Forest"; then 1 s of heavier ones, "Caves".
class TwoSides : public SmallScreen {
protected:
    static constexpr Time change = 800 * millisecond;

    TwoSides() { game->play(40); }

    void play_heavier_frames() {
        game->play(50, {20 * millisecond, 4 * millisecond, 4 * millisecond});
        game->builder().add(Section{0, change, 1, ZoneState::whole, "", "Forest"});
        game->builder().add(Section{change, game->now, 2, ZoneState::whole, "", "Caves"});
    }
    void open_compare() {
        screen.overlay.workspace().layout.tab = "Compare";
        screen.overlay.workspace().layout.panel_share = 0.6F;
        inspect();
    }
    void choose(std::string_view shown, std::string_view entry) {
        open_tab(shown);
        open_tab(entry);
    }
    void hand_in_baseline(SmallGame& baseline, const std::string& name) {
        screen.overlay.workspace().baseline = baseline.publish();
        screen.overlay.workspace().baseline_name = name;
        screen.settle();
    }
};

TEST_F(TwoSides, TwoSectionsShowsWhatChangedPerFrameGreatestFirst) {
    play_heavier_frames();
    open_compare();
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("To compare two ranges"), Not(HasSubstr("another capture"))));
    choose("Choose", "Forest, 800 ms from 0.000 s");
    choose("All after A", "Caves, 1.00 s from 0.800 s");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("A has 50 frames, B has 50."),
                                     HasSubstr("frame time 16.0 ms 20.0 ms +4.00 ms +25.0% ±0.0% slower\n"
                                               "update CPU 6.00 ms 10.0 ms +4.00 ms +66.7% ±0.0% slower\n"
                                               "load texture CPU - 4.00 ms +4.00 ms only in B\n"
                                               "scene GPU 5.00 ms 4.00 ms -1.00 ms -20.0% ±0.0% faster\n"),
                                     HasSubstr("physics CPU 4.00 ms 4.00 ms +0 ns 0.0% ±0.0% no change")));

    open_tab("scene");
    const DrawnText a = screen.find("A 5.00 ms");
    const DrawnText b = screen.find("B 4.00 ms");
    EXPECT_LT(b.max.x, a.min.x);
    screen.move({a.max.x - 20, a.max.y + 40});
    EXPECT_THAT(screen.text(), HasSubstr("0.0% of B's frames"));
    const auto pixels_below = [&](const DrawnText& label, ImU32 color) {
        const Picture column = screen.picture().crop({static_cast<int>(label.min.x), static_cast<int>(label.max.y) + 4,
                                                      static_cast<int>(label.max.x - label.min.x), 40});
        return column.count_near(pixel_of(color), 2);
    };
    EXPECT_GT(pixels_below(b, side_b_color), 0);
    EXPECT_EQ(pixels_below(a, side_b_color), 0);
}

TEST_F(TwoSides, ARangeOutlastsInspectModeAndIsComparedWithWhatFollows) {
    open_compare();
    screen.tap(ImGuiKey_Home);
    const float y = screen.find("main").centre().y + 20;
    screen.drag({200, y}, {1270, y}, ImGuiMouseButton_Right);
    screen.click("Make selection A");
    EXPECT_THAT(screen.text(), HasSubstr("No frame follows A"));

    screen.overlay.set_inspecting(false);
    play_heavier_frames();
    inspect();
    EXPECT_THAT(screen.text(), HasSubstr("frame time 16.0 ms 20.0 ms +4.00 ms +25.0% ±0.0% slower"));
    screen.click("P99");
    EXPECT_THAT(screen.text(), AllOf(ContainsRegex("frame time [^\n]* inconclusive"), HasSubstr("500 are needed")));
    screen.click("Median");
    choose("All after A", "Forest, 800 ms from 0.000 s");
    EXPECT_THAT(screen.text(), HasSubstr("A and B overlap."));
}

TEST_F(TwoSides, WithABaselineWarnsOfAnotherDriverAndHeedsTheLimit) {
    Workspace& workspace = screen.overlay.workspace();
    list<HostFact>({{"driver", "2.0"}, {"resolution", "1920x1080"}});
    open_compare();
    SmallGame before;
    before.play(60, {15 * millisecond});
    before.builder().emit(encode_list<HostFact>({{"driver", "%s##1"}, {"resolution", "1920x1080"}}));
    before.builder().add(Section{0, 600 * millisecond, 1, ZoneState::whole, "", "Intro"});
    hand_in_baseline(before, "old##.visor");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("A and B differ in driver: %s##1 against 2.0. A has 60 frames"),
                                     HasSubstr("15.0 ms 16.0 ms +1.00 ms +6.7% ±0.0% slower")));
    screen.click("10%");
    EXPECT_THAT(screen.text(), HasSubstr("15.0 ms 16.0 ms +1.00 ms +6.7% ±0.0% within limit"));
    choose("old##.visor", "Intro, 600 ms from 0.000 s");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Intro in old##.visor"), HasSubstr("A has 40 frames")));

    SmallGame another;
    another.play(70);
    hand_in_baseline(another, "new.visor");
    EXPECT_THAT(screen.text(), HasSubstr("A has 70 frames"));
    screen.click("Filter");
    screen.type("SHAD");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("shadows GPU"), Not(HasSubstr("physics CPU"))));

    workspace.baseline = nullptr;
    screen.settle();
    EXPECT_THAT(screen.text(), HasSubstr("To compare two ranges"));
}

TEST_F(TwoSides, GivesNoVerdictWhereEventsWereDropped) {
    play_heavier_frames();
    game->add(Gap{900 * millisecond, 901 * millisecond, main, {}, 7});
    screen.overlay.workspace().baseline_range = {0, change};
    open_compare();
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("+25.0% inconclusive"), HasSubstr("B: events were dropped at 0.900 s."),
                                     Not(HasSubstr("slower"))));
}

}  // namespace
}  // namespace visor::test
