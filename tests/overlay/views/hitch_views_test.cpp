// Hitches, budgets, bookmarks, pauses and incidents in the views, and the islands that eviction leaves.
#include <gmock/gmock.h>

#include "overlay/views/theme.hpp"
#include "tests/overlay/views/screen.hpp"
#include "tests/overlay/views/small_game.hpp"
#include "worker/queries/frame_search.hpp"

namespace visor::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class HitchViews : public testing::Test {
protected:
    explicit HitchViews(std::size_t budget_bytes = std::size_t{512} << 20)
        : game(std::make_shared<SmallGame>(budget_bytes)) {}

    SiteId site_named(std::string_view name) const {
        const SnapshotPtr snapshot = game->publish();
        std::uint32_t id = 0;
        while (snapshot->sites[id]->name != name) {
            ++id;
        }
        return SiteId{id};
    }

    // Plays a frame that is `stall` too long, and explains it as the collector would. Returns its range.
    TimeRange hitch(Time stall, const std::optional<Cause>& first = {}) {
        game->hitch(stall);
        const Frame frame = latest_frames(*game->publish(), main_frames, 1).back();
        const Cause load{
            .site = site_named("load texture"), .track = game->main_thread, .place = "main", .time = stall};
        const Cause physics{.site = site_named("physics"),
                            .track = game->main_thread,
                            .place = "main",
                            .time = 4 * millisecond,
                            .typical = 4100 * microsecond,
                            .allocations = 1200,
                            .typical_allocations = 3};
        game->builder().add(Hitch{.start = frame.start,
                                  .end = frame.end,
                                  .frame_number = frame.number,
                                  .length = frame.length(),
                                  .typical = 16 * millisecond,
                                  .causes = {first.value_or(load), physics}});
        game->publish();
        return {frame.start, frame.end};
    }

    void play_hitch_on_helper_40() {
        game->play(99);
        const SiteId paths = game->site("find paths");
        TrackId last{};
        for (int index = 1; index <= 40; ++index) {
            last = game->track("helper " + std::to_string(index));
            game->zone(last, paths, game->now, game->now + 60 * millisecond);
        }
        hitch(64 * millisecond, Cause{.site = paths, .track = last, .place = "the last", .time = 60 * millisecond});
    }

    // Frames 100, 201 and 302 take 80, 116 and 48 ms, and are no longer fresh.
    void play_three_hitches() {
        game->play(99);
        for (const Time stall : {64, 100, 32}) {
            hitch(stall * millisecond);
            game->play(100);
        }
        game->play(700);
    }

    void set_budgets() {
        game->builder().emit(encode_list<ZoneBudget>(
            {{"physics", 3 * millisecond}, {"render", 3500 * microsecond}, {"load texture", 10 * millisecond}}));
    }

    void with_ctrl(ImGuiKey key) {
        screen.overlay.press_key(ImGuiKey_LeftCtrl, true);
        screen.tap(key);
        screen.overlay.press_key(ImGuiKey_LeftCtrl, false);
        screen.settle();
    }

    // Where a colour is in the history bar.
    Area in_history(ImU32 color) const {
        const Area bar{150, static_cast<int>(screen.find("History").centre().y) - 13, screen.display.width - 160, 26};
        const Area found = screen.picture().crop(bar).bounds([&](Pixel pixel) { return pixel.near(pixel_of(color)); });
        return {bar.x + found.x, bar.y + found.y, found.width, found.height};
    }
    static ImVec2 left_of(Area area) { return {static_cast<float>(area.x + 3), static_cast<float>(area.y + 2)}; }

    std::shared_ptr<SmallGame> game;
    Screen screen{game};
};

TEST_F(HitchViews, LiveViewsSayWhyTheLatestHitchWasSlowAndHowLongAgo) {
    game->play(99);
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), HasSubstr("Hitches none so far"));
    hitch(30 * millisecond);
    hitch(64 * millisecond);
    game->play(200);
    screen.wait(2 * one_second);
    EXPECT_THAT(screen.text(), HasSubstr("Hitch 3 s ago · 2 in all\n80.0 ms: load texture +64.0 ms, main\n"));
    screen.show(VISOR_OVERLAY_TIMELINE);
    EXPECT_THAT(screen.text(), HasSubstr("Hitch 80.0 ms: load texture +64.0 ms, main 3 s ago · 2 in all"));
}

TEST_F(HitchViews, TheWorstHitchOfTenSecondsHoldsTheHudAndInspectModeUntilOnlyTheLatestIsLeft) {
    const auto expect_shown = [&](const std::string& line) {
        screen.wait(2 * one_second);
        EXPECT_THAT(screen.text(), HasSubstr(" in all\n" + line));
        screen.inspect();
        EXPECT_THAT(screen.text(), HasSubstr(line));
        screen.overlay.set_inspecting(false);
    };
    screen.show(VISOR_OVERLAY_HUD);
    for (const Time stall : {100, 64, 32}) {
        game->play(200);
        hitch(stall * millisecond);
    }
    expect_shown("116 ms: load texture");
    game->play(300);
    expect_shown("80.0 ms: load texture");
    game->play(700);
    screen.wait(2 * one_second);
    EXPECT_THAT(screen.text(), HasSubstr("3 in all\n48.0 ms: load texture"));
}

TEST_F(HitchViews, HudShowsALongExplanationWholeAndMarksZonesOverTheirBudget) {
    screen.display = {1280, 720};
    set_budgets();
    game->play(99);
    hitch(64 * millisecond, Cause{.site = game->site("rebuild the navigation mesh"),
                                  .route = Cause::Route::lock,
                                  .route_site = game->site("world"),
                                  .place = "loader",
                                  .time = 64 * millisecond});
    game->play(20);
    screen.show(VISOR_OVERLAY_TIMELINE);
    EXPECT_THAT(screen.text(),
                HasSubstr("Over budget · load texture 64.0 ms of 10.0 ms · physics 4.00 ms of 3.00 ms\n"));
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), ContainsRegex("loader,\\sholding\\slock\\sworld"));
    EXPECT_THAT(screen.text(), HasSubstr("second\nload texture 64.0 ms of 10.0 ms\nphysics 4.00 ms of 3.00 ms\nVisor"));
    EXPECT_EQ(screen.find("physics").color, colors::over_budget_text);
    EXPECT_EQ(screen.find("render").color, colors::text);
}

TEST_F(HitchViews, APauseIsSaidLiveAndDrawnAsOneRatherThanAsLoss) {
    game->play(100);
    const Time start = std::exchange(game->now, game->now + 2 * one_second);
    game->builder().emit(encode_list<Pause>({{start, start, ZoneState::open}}));
    game->publish();
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), HasSubstr("16.0 ms Paused"));
    screen.inspect();
    screen.click("Resume recording");
    EXPECT_EQ(screen.overlay.take_requests().pause, false);

    // The list of open pauses has yet to be renewed.
    game->builder().add(Pause{start, game->now});
    game->play(100);
    screen.wait(2 * one_second);
    screen.click("Pause recording");
    EXPECT_EQ(screen.overlay.take_requests().pause, true);
    screen.overlay.set_inspecting(false);
    screen.inspect();
    screen.tap(ImGuiKey_Home);
    screen.move(screen.find("Paused for 2.00 s").centre());
    EXPECT_THAT(screen.text(), Not(HasSubstr("lost")));
    EXPECT_EQ(screen.picture().count_near(pixel_of(colors::problem)), 0);
}

TEST_F(HitchViews, InspectOpensAtAFreshHitchWithItsWholeComparison) {
    play_three_hitches();
    hitch(50 * millisecond);
    game->play(300);
    for (const Display display : {Display{1920, 1080}, Display{1280, 720}}) {
        screen.overlay.set_inspecting(false);
        screen.display = display;
        screen.inspect();
        const std::string text = screen.text();
        EXPECT_THAT(text, HasSubstr("66.0 ms: load texture +50.0 ms, main\nFrame 1,103 at 17.828 s · typical 16.0 ms"));
        EXPECT_THAT(text, HasSubstr("Cause This frame Typical Excess Where Allocations"));
        EXPECT_THAT(text, HasSubstr("physics 4.00 ms 4.10 ms -100 µs main 1,200 vs 3"));
        EXPECT_THAT(text, HasSubstr("1.584 s 80.0 ms load texture +64.0 ms, main kept"));
        EXPECT_THAT(text, HasSubstr("physics load texture 50.0 ms")) << "in the timeline";
    }
}

TEST_F(HitchViews, KeysAndTheGamepadWalkThroughTheHitches) {
    play_three_hitches();
    screen.inspect();
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,101, 16.0 ms"));
    const std::pair<ImGuiKey, const char*> steps[] = {{ImGuiKey_P, "302"},         {ImGuiKey_P, "201"},
                                                      {ImGuiKey_GamepadL1, "100"}, {ImGuiKey_P, "100"},
                                                      {ImGuiKey_GamepadR1, "201"}, {ImGuiKey_N, "302"}};
    for (const auto& [key, frame] : steps) {
        screen.tap(key);
        EXPECT_THAT(screen.text(), HasSubstr("Frame " + std::string(frame) + " at"));
        EXPECT_NO_THROW(screen.find("Frame " + std::string(frame)));
    }
}

TEST_F(HitchViews, ListSortsByLengthAndAClickJumps) {
    play_three_hitches();
    screen.inspect();
    screen.click("Hitches (3)");
    EXPECT_THAT(screen.text(), ContainsRegex("s 80.0 ms load.*s 116 ms load.*s 48.0 ms load"));
    screen.click("Length");
    EXPECT_THAT(screen.text(), ContainsRegex("s 116 ms load.*s 80.0 ms load.*s 48.0 ms load"));
    screen.click("load texture +100 ms, main");
    EXPECT_THAT(screen.text(), HasSubstr("Frame 201 at"));
    EXPECT_THAT(screen.text(), HasSubstr("physics load texture 100 ms"));
}

TEST_F(HitchViews, ListSaysWhichLengthsAreTheGpus) {
    screen.display = {1280, 720};
    game->play(99);
    hitch(64 * millisecond);
    game->play(1);
    game->builder().add(
        Hitch{.start = game->now - 16 * millisecond, .end = game->now, .on_gpu = true, .length = 70 * millisecond});
    game->play(1);
    screen.inspect();
    EXPECT_THAT(screen.text(), HasSubstr("1.584 s 80.0 ms load texture"));
    EXPECT_THAT(screen.text(), HasSubstr("1.664 s GPU 70.0 ms not explained"));
}

TEST_F(HitchViews, TheSlowestFrameScrollsToItsCauseIfItIsAHitch) {
    play_hitch_on_helper_40();
    game->play(700);
    screen.inspect();
    EXPECT_THAT(screen.text(), Not(HasSubstr("helper 40")));
    screen.tap(ImGuiKey_H);
    EXPECT_THAT(screen.text(), HasSubstr("helper 40 find paths"));
    EXPECT_THAT(screen.text(), HasSubstr("Frame 100 at"));
}

TEST_F(HitchViews, ACauseScrollsToItsTrackAndAClickOnItDimsTheOtherZones) {
    play_hitch_on_helper_40();
    screen.inspect();
    EXPECT_THAT(screen.text(), HasSubstr("helper 40"));
    EXPECT_THAT(screen.text(), Not(HasSubstr("load texture 64.0 ms")));
    screen.click("4.10 ms");
    EXPECT_THAT(screen.text(), HasSubstr("load texture 64.0 ms"));
    EXPECT_EQ(screen.find("load texture").color, colors::dim_text);
}

TEST_F(HitchViews, BudgetsCoverTheSelectionAndLeadToTheirWorstFrame) {
    set_budgets();
    play_three_hitches();
    screen.inspect();
    screen.click("Budgets");
    EXPECT_THAT(screen.text(), HasSubstr("physics 3.00 ms 4.00 ms 4.00 ms 1 1,101\nrender 3.50 ms 3.00 ms 3.00 ms 0"));
    screen.click("Use all history");
    EXPECT_THAT(screen.text(), HasSubstr("load texture 10.0 ms 178 µs 100 ms 3 201"));
    screen.click("178 µs");
    EXPECT_THAT(screen.text(), HasSubstr("Frame 201, 116 ms"));
}

TEST_F(HitchViews, BookmarksAreListedAndMarkedInTheHistory) {
    for (const char* text : {"fell through the floor", "100%s ##boss"}) {
        game->play(300);
        game->builder().add(Bookmark{game->now - millisecond, text});
    }
    game->play(300);
    screen.inspect();
    screen.click(left_of(in_history(colors::plot)));
    EXPECT_THAT(screen.text(), HasSubstr("Frame 300, 16.0 ms"));
    EXPECT_EQ(screen.find("fell through the floor").color, colors::plot) << "in the timeline";
    screen.click("Bookmarks (2)");
    screen.click("100%s ##boss");
    EXPECT_NO_THROW(screen.find("Frame 600"));
}

TEST_F(HitchViews, ACrashOpensWithWhatEachThreadWasIn) {
    game->play(10);
    const SiteId world = game->site("world");
    const Time start = game->now;
    const Time end = start + 5 * millisecond;
    game->begin(game->main_thread, site_named("update"), start);
    game->begin(game->main_thread, site_named("physics"), end);
    game->builder().emit(encode_list<LockUse>({{.start = start,
                                                .acquired = start,
                                                .end = end,
                                                .lock = 8,
                                                .site = world,
                                                .track = game->main_thread,
                                                .obtained = true,
                                                .state = ZoneState::open},
                                               {.start = start,
                                                .acquired = end,
                                                .end = end,
                                                .lock = 8,
                                                .site = world,
                                                .track = game->workers[0],
                                                .state = ZoneState::open}}));
    game->builder().emit(encode_list<Incident>({{Incident::Kind::crash, end, end, game->main_thread, 11, "SIGSEGV"}}));
    game->publish();
    screen.inspect();
    EXPECT_EQ(screen.find("Crash").color, colors::problem) << "in the timeline";
    EXPECT_THAT(screen.text(), HasSubstr("SIGSEGV (signal 11) at address 0x0, on main"));
    EXPECT_THAT(screen.text(), HasSubstr("main update > physics holds lock world\n"
                                         "worker 1 outside any zone waits for lock world, held by main\n"));
}

TEST_F(HitchViews, ACrashListsItsThreadFirstThenThoseThatItWaitsForAndIdleOnesLast) {
    game->play(10);
    const Time start = game->now;
    const Time end = start + 5 * millisecond;
    const auto use = [&](TrackId track, const char* name, std::uint64_t lock, bool obtained) {
        return LockUse{.start = start,
                       .acquired = obtained ? start : end,
                       .end = end,
                       .lock = lock,
                       .site = game->site(name),
                       .track = track,
                       .obtained = obtained,
                       .state = ZoneState::open};
    };
    const TrackId workers[] = {game->workers[0], game->workers[1], game->track("worker 3"), game->track("worker 4"),
                               game->track("worker 5")};
    game->begin(workers[0], site_named("physics"), end);
    game->builder().emit(encode_list<LockUse>({use(workers[1], "log", 24, true), use(workers[2], "files", 16, true),
                                               use(workers[3], "world", 8, true), use(workers[3], "files", 16, false),
                                               use(workers[4], "world", 8, false)}));
    game->builder().emit(encode_list<Incident>({{Incident::Kind::crash, end, end, workers[4], 11, "SIGSEGV"}}));
    game->publish();
    screen.inspect();
    EXPECT_THAT(screen.text(), ContainsRegex("worker 5 outside.*worker 4 outside.*worker 3 outside.*"
                                             "worker 2 outside.*worker 1 physics\nmain outside"));
}

TEST_F(HitchViews, AStallThatGoesOnShowsWhatEachThreadIsIn) {
    game->play(100);
    const Time start = game->now;
    game->begin(game->main_thread, site_named("update"), start);
    game->begin(game->main_thread, site_named("physics"), start + 2 * one_second);
    game->builder().emit(
        encode_list<Incident>({{Incident::Kind::stall, start, start + 2 * one_second, game->main_thread}}));
    game->publish();
    screen.inspect();
    EXPECT_EQ(screen.find("Stall").color, colors::problem) << "in the timeline";
    EXPECT_THAT(screen.text(), HasSubstr("2.00 s"));
    EXPECT_THAT(screen.text(), HasSubstr("main update > physics\n"));
}

TEST_F(HitchViews, EmptyTabsSayHowToGetTheirData) {
    game->play(300);
    screen.inspect();
    for (const auto& [tab, call] :
         {std::pair{"Hitches", "VISOR_HITCH()"}, {"Budgets", "VISOR_ZONE_BUDGET"}, {"Bookmarks", "VISOR_BOOKMARK"}}) {
        screen.click(tab);
        EXPECT_THAT(screen.text(), HasSubstr(call));
    }
    screen.tap(ImGuiKey_N);
    screen.move({1000, screen.find("History").centre().y});
    EXPECT_THAT(screen.text(), HasSubstr("VISOR_FRAME_IMAGE"));
}

TEST_F(HitchViews, HoveringAFrameShowsItsImageOrTheNearest) {
    constexpr ImU32 green = rgb(0x00FF00);
    constexpr ImU32 blue = rgb(0x0000FF);
    game->play(299);
    hitch(64 * millisecond);
    game->add_image(green);
    game->play(99);
    game->add_image(blue);
    game->play(1);
    screen.inspect();
    const auto pixels = [&](ImU32 color) { return screen.picture().count_near(pixel_of(color)); };
    screen.move({1909, screen.find("Frame times").centre().y});
    EXPECT_EQ(pixels(blue), 320 * 180);
    EXPECT_THAT(screen.text(), HasSubstr("Picture from 1.00 ms before"));

    screen.move(left_of(in_history(colors::over_budget_text)));
    EXPECT_EQ(pixels(green), 320 * 180);
    EXPECT_THAT(screen.text(), Not(HasSubstr("Picture from")));
    screen.replace_renderer();
    screen.settle();
    EXPECT_EQ(pixels(green), 320 * 180);
}

TEST_F(HitchViews, SavesAHitchWithItsNeighboursAndARangeExactly) {
    game->play(99);
    const TimeRange frame = hitch(64 * millisecond);
    game->play(100);
    const Time frozen_at = game->now;
    screen.inspect();
    game->play(100);
    with_ctrl(ImGuiKey_S);
    const SaveRequest request = screen.overlay.take_requests().save_range.value();
    EXPECT_EQ(request.range, (TimeRange{frame.start - one_second / 2, frame.end + one_second / 2}));
    EXPECT_EQ(request.snapshot->range.end, frozen_at);

    screen.drag(screen.find("+20 ms").min + ImVec2(-4, 4), screen.find("+40 ms").min + ImVec2(-4, 4),
                ImGuiMouseButton_Left);
    screen.click("Save selection");
    const TimeRange range = screen.overlay.take_requests().save_range.value().range;
    EXPECT_LT(std::abs(range.start - frame.start - 20 * millisecond), 200 * microsecond);
    EXPECT_LT(std::abs(range.end - frame.start - 40 * millisecond), 200 * microsecond);

    screen.tap(ImGuiKey_Escape);
    with_ctrl(ImGuiKey_S);
    EXPECT_FALSE(screen.overlay.take_requests().save_range);
    EXPECT_THAT(screen.text(), HasSubstr("Select a hitch, a frame or a range"));
}

TEST_F(HitchViews, HintsAndHelpFollowTheGamepad) {
    screen.display = {1280, 720};
    play_three_hitches();
    screen.overlay.set_gamepad_in_use(true);
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), HasSubstr("Back+Y timeline Back+A inspect\nBack+X save Back+B bookmark"));
    screen.inspect();
    EXPECT_THAT(screen.text(), HasSubstr("LB RB hitches"));
    screen.tap(ImGuiKey_GamepadDpadLeft);
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,100, 16.0 ms"));
    screen.tap(ImGuiKey_GamepadFaceUp);
    EXPECT_THAT(screen.text(), HasSubstr("Back+B Gamepad: set a bookmark"));
    screen.tap(ImGuiKey_GamepadFaceLeft);
    screen.tap(ImGuiKey_GamepadFaceRight);
    const OverlayRequests requests = screen.overlay.take_requests();
    EXPECT_TRUE(requests.save_range && requests.leave_inspect);
}

// Frames 1,000 to 1,006 are pinned around a hitch at 1,003. The hitch at 2,007 is not pinned. Both are long
// evicted, and the oldest frame times are thinned.
class Islands : public HitchViews {
protected:
    Islands() : HitchViews(1 << 20) {
        game->play(1002);
        const TimeRange frame = hitch(200 * millisecond);
        pin = {frame.start - 48 * millisecond, frame.end + 48 * millisecond};
        game->history().pin(pin, 13);
        game->play(1003);
        hitch(300 * millisecond);
        game->play(40'000);
        screen.inspect();
    }

    TimeRange pin;
};

TEST_F(Islands, APinnedHitchIsDrawnAndCountedBetweenEvictedStretches) {
    screen.click(left_of(in_history(colors::over_budget_text)));
    EXPECT_THAT(screen.text(), HasSubstr("216 ms load texture +200 ms, main pinned"));
    EXPECT_THAT(screen.text(), HasSubstr("load texture 200 ms"));
    screen.click("CPU zones");
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,003, 216 ms Use all"));
    EXPECT_THAT(screen.text(), HasSubstr("load texture 1 200 ms 200 ms"));
    with_ctrl(ImGuiKey_S);
    EXPECT_EQ(screen.overlay.take_requests().save_range.value().range, pin);

    screen.wheel({900, 400}, -3);
    EXPECT_LT(screen.find("Evicted: raise VISOR_HISTORY_MB").max.x, screen.find("load texture").min.x);
    EXPECT_GT(screen.find("Evicted: raise VISOR_HISTORY_MB", 1).min.x, screen.find("load texture").max.x);
}

TEST_F(Islands, AnEvictedHitchKeepsItsComparisonAndIsNotShownAsIdle) {
    screen.tap(ImGuiKey_P);
    EXPECT_THAT(screen.text(), HasSubstr("load texture 300 ms 0 ns +300 ms main"));
    EXPECT_THAT(screen.text(), HasSubstr("its zones are evicted"));
    EXPECT_THAT(screen.text(), HasSubstr("Evicted: raise"));
    screen.click("CPU zones");
    EXPECT_THAT(screen.text(), HasSubstr("Frame 2,007, 316 ms, evicted"));
    with_ctrl(ImGuiKey_S);
    EXPECT_FALSE(screen.overlay.take_requests().save_range);
    screen.tap(ImGuiKey_LeftArrow);
    EXPECT_THAT(screen.text(), HasSubstr("Frame 1,006, 16.0 ms Use all"));
}

TEST_F(Islands, SearchesPassOverWhatIsEvictedAndFrameTimesCoverTheRun) {
    const SnapshotPtr snapshot = game->publish();
    const Frame oldest = frames_in(*snapshot, main_frames, snapshot->range).front();
    ASSERT_GT(oldest.number, 30'000U);
    EXPECT_EQ(frame_after(*snapshot, main_frames, 0).value().number, 1000U);
    EXPECT_FALSE(frame_before(*snapshot, main_frames, pin.start));
    EXPECT_EQ(frame_after(*snapshot, main_frames, pin.end - millisecond).value().number, oldest.number);
    EXPECT_EQ(frame_before(*snapshot, main_frames, oldest.start).value().number, 1006U);
    EXPECT_EQ(slowest_frame(*snapshot, main_frames).value().number, 1003U);
    EXPECT_EQ(frame_columns(*snapshot, main_frames, {0, oldest.start - 1}, 1).size(), 7U);

    const std::vector<FrameColumn> times = frame_time_columns(*snapshot, main_frames, {0, max_time}, max_time);
    ASSERT_EQ(times.size(), 1U);
    EXPECT_EQ(times[0].range, (TimeRange{0, game->now}));
    EXPECT_EQ(times[0].slowest.number, 2007U);
    EXPECT_LT(times[0].count, 42'007U) << "none were thinned";
}

}  // namespace
}  // namespace visor::test
