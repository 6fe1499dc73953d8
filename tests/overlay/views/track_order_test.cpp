// Moving and hiding the timeline's tracks.
#include "tests/overlay/views/activities.hpp"

namespace visor::test {
namespace {

class Tracks : public Activities {
protected:
    using Activities::Activities;

    // The names in the gutter, from the top.
    std::string names() const {
        std::vector<DrawnText> gutter = screen.texts();
        const float top = screen.find("Annotate").max.y;
        const float bottom = screen.find("CPU zones").min.y;
        std::erase_if(gutter, [&](const DrawnText& at) {
            return at.min.x > 40 || at.min.y < top || at.max.y > bottom || at.text.starts_with("1,2") ||
                   at.text == "GPU";
        });
        std::string text = in_reading_order(gutter);
        std::ranges::replace(text, '\n', ',');
        return text;
    }
    void choose(std::string_view row, std::string_view entry, std::size_t skip = 0) {
        const ImVec2 name = screen.find(row, skip).centre();
        screen.drag(name, name, ImGuiMouseButton_Right);
        screen.click(entry);
    }
    void click_last(std::string_view text) { open_tab(text); }

    Layout& layout = screen.overlay.workspace().layout;
};

class TracksOnASmallScreen : public Tracks {
protected:
    TracksOnASmallScreen() : Tracks({1280, 720}) {}
};

TEST_F(Tracks, ADraggedTrackTakesTheRowsBeneathItAlongAndKeepsItsPlaceInAnotherRun) {
    add_locks();
    inspect();
    EXPECT_EQ(names(), "Frames,main,locks,graphics,worker 1,locks,worker 2,locks,entities,");
    screen.drag(screen.find("worker 2").centre(), screen.find("main").min, ImGuiMouseButton_Left);
    EXPECT_EQ(names(), "Frames,worker 2,locks,main,locks,graphics,worker 1,locks,entities,");
    screen.drag(screen.find("Frames").centre(), screen.find("entities").max + ImVec2(0, 60), ImGuiMouseButton_Left);
    EXPECT_EQ(names(), "worker 2,locks,main,locks,graphics,worker 1,locks,entities,Frames,");
    EXPECT_THAT(screen.text(), HasSubstr("physics 4.00 ms")) << "a drag folds nothing";

    const auto later = std::make_shared<SyntheticRecording>();
    for (const char* name : {"new", "main", "worker 2"}) {
        later->zone(later->track(name), later->site("zone"), 0, millisecond);
    }
    later->publish();
    Screen second(later);
    second.picture_suffix = "later";
    second.overlay.workspace().layout = layout;
    second.inspect();
    EXPECT_THAT(second.text(), ContainsRegex("\nworker 2 zone[^\n]*\nmain zone[^\n]*\nnew zone"));
}

TEST_F(Tracks, TheMenuMovesATrackAndTheListResetsTheOrder) {
    inspect();
    choose("main", "Move down");
    EXPECT_EQ(names(), "Frames,graphics,main,worker 1,worker 2,entities,");
    choose("worker 2", "Move up");
    choose("entities", "Move to the top");
    EXPECT_EQ(names(), "entities,Frames,graphics,main,worker 2,worker 1,");
    screen.click("Tracks");
    screen.click("Reset the order");
    screen.tap(ImGuiKey_Escape);
    EXPECT_EQ(names(), "Frames,main,graphics,worker 1,worker 2,entities,");
    EXPECT_FALSE(screen.overlay.take_requests().leave_inspect);
}

TEST_F(TracksOnASmallScreen, HiddenTracksAreCountedAndTheListBringsThemBack) {
    add_locks();
    inspect();
    choose("locks", "Hide");
    choose("worker 1", "Hide");
    EXPECT_EQ(names(), "Frames,main,graphics,worker 2,locks,entities,");
    EXPECT_THAT(layout.hidden_rows, ElementsAre("thread main/locks", "thread worker 1"));
    screen.click("2 hidden tracks");
    click_last("worker 1");
    screen.tap(ImGuiKey_Escape);
    EXPECT_THAT(names(), HasSubstr("main,graphics,worker 1,locks,"));
    choose("worker 1", "Hide the other tracks");
    EXPECT_EQ(names(), "Frames,worker 1,locks,");
    choose("Frames", "Hide");
    choose("worker 1", "Hide");
    EXPECT_THAT(screen.text(), HasSubstr("No track is shown"));
    screen.click("6 hidden tracks");
    screen.click("Show all");
    EXPECT_THAT(names(), HasSubstr("Frames,main,locks,graphics,worker 1"));
}

TEST_F(Tracks, ThreadsOfOneNameAreHiddenOneAtATime) {
    for (const char* zone : {"first", "second"}) {
        game->zone(game->track("%s##pool"), game->site(zone), 0, game->now);
    }
    inspect();
    choose("%s##pool", "Hide", 1);
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("%s##pool first"), Not(HasSubstr("%s##pool second"))));
}

TEST_F(Tracks, AJumpToAHiddenTrackShowsItUntilTheNextJump) {
    game->builder().add(Hitch{.start = 0, .end = 16 * millisecond, .frame_number = 1, .causes = {{.track = worker}}});
    game->builder().add(Hitch{.start = at(0), .end = at(16), .frame_number = 9, .causes = {{.track = main}}});
    layout.hidden_rows = {"thread main", "thread worker 1"};
    inspect();
    screen.tap(ImGuiKey_P);
    screen.tap(ImGuiKey_P);
    EXPECT_EQ(names(), "Frames,graphics,worker 1,worker 2,entities,");
    screen.tap(ImGuiKey_N);
    EXPECT_EQ(names(), "Frames,main,graphics,worker 2,entities,");
    EXPECT_THAT(hover("main"), AllOf(HasSubstr("shown only because you went to it"), HasSubstr("2 hidden tracks")));
    choose("main", "Hide");
    EXPECT_EQ(names(), "Frames,graphics,worker 2,entities,");
}

}  // namespace
}  // namespace visor::test
