// The overlay with awkward recordings, sources and displays.
#include <atomic>
#include <cmath>
#include <future>
#include <random>

#include <gmock/gmock.h>

#include "overlay/views/theme.hpp"
#include "tests/overlay/views/screen.hpp"
#include "tests/overlay/views/small_game.hpp"
#include "worker/queries/frames.hpp"

namespace visor::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Counts calls, and can misbehave.
class WatchedGame : public SmallGame {
public:
    SnapshotPtr latest() override {
        ++calls;
        if (gate.valid()) gate.wait();
        if (fails) throw std::runtime_error("out of luck");
        return stale && stale_calls-- > 0 ? stale : SmallGame::latest();
    }
    SnapshotPtr freeze() override {
        SnapshotPtr snapshot = stale && stale_calls >= 0 ? stale : SmallGame::freeze();
        frozen = snapshot;
        return snapshot;
    }

    std::atomic<int> calls = 0;
    std::atomic<bool> fails = false;
    std::shared_future<void> gate;
    SnapshotPtr stale;
    int stale_calls = 0;
    std::weak_ptr<const Snapshot> frozen;
};

class Awkward : public testing::Test {
protected:
    // A frame of 100 ms with nothing in it yet, which the views will choose as the worst. Returns its start.
    Time add_empty_frame() {
        const Time start = std::exchange(game->now, game->now + 100 * millisecond);
        game->add(main_frames, Frame{9999, start, game->now, 0, game->main_thread});
        return start;
    }

    std::shared_ptr<WatchedGame> game = std::make_shared<WatchedGame>();
    Screen screen{game};
};

TEST_F(Awkward, HiddenOverlayDrawsAndAsksNothing) {
    game->play(10);
    screen.overlay.show_notice("unseen", true);
    screen.wait(one_second);
    EXPECT_TRUE(screen.is_blank());
    EXPECT_EQ(game->calls, 0);

    screen.show(VISOR_OVERLAY_TIMELINE);
    screen.show(VISOR_OVERLAY_HIDDEN);
    const int calls = game->calls;
    screen.wait(5 * one_second);
    EXPECT_TRUE(screen.is_blank());
    EXPECT_EQ(game->calls, calls);
}

TEST_F(Awkward, BuildDoesNotWaitForAQuery) {
    game->play(100);
    std::promise<void> open;
    game->gate = open.get_future();
    screen.overlay.set_mode(VISOR_OVERLAY_HUD);
    while (game->calls == 0) {
        EXPECT_EQ(screen.overlay.build(screen.display, OsTime{}), nullptr);
    }
    EXPECT_EQ(screen.overlay.build(screen.display, OsTime{one_second}), nullptr);
    open.set_value();
    screen.settle();
    EXPECT_THAT(screen.text(), HasSubstr("62.5 fps"));
}

TEST_F(Awkward, FailedQueryIsReportedAndTheViewRecovers) {
    game->play(100);
    game->fails = true;
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), HasSubstr("a query for the overlay failed: out of luck"));
    game->fails = false;
    screen.wait(2 * one_second);
    EXPECT_THAT(screen.text(), HasSubstr("62.5 fps"));
}

TEST_F(Awkward, InspectFromHiddenHasTheHitchThatJustHappened) {
    game->play(100);
    game->stale = game->publish();
    game->stale_calls = 1;
    game->hitch(84 * millisecond);
    screen.inspect();
    EXPECT_THAT(screen.text(), HasSubstr("Frame 101, 100 ms"));
    EXPECT_THAT(screen.text(), HasSubstr("load texture 84.0 ms"));
}

TEST_F(Awkward, InspectFreezesASourceThatHasStopped) {
    game->play(100);
    game->stale = game->publish();
    game->stale_calls = 1'000'000;
    screen.inspect();
    EXPECT_THAT(screen.text(), HasSubstr("Frame 99, 16.0 ms"));
}

TEST_F(Awkward, LeavingInspectReleasesTheFrozenHistoryWithNoFurtherFrame) {
    game->play(100);
    screen.inspect();
    screen.click("render");
    EXPECT_FALSE(game->frozen.expired());
    screen.overlay.set_inspecting(false);
    screen.overlay.wait_for_queries();
    EXPECT_TRUE(game->frozen.expired());
}

TEST_F(Awkward, EmptyViewsSayHowToGetData) {
    Screen empty(std::make_shared<SyntheticRecording>(), {1280, 720});
    empty.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(empty.text(), AllOf(HasSubstr("VISOR_FRAME"), HasSubstr("VISOR_ZONE"), HasSubstr("VISOR_GPU_ZONE")));
    empty.show(VISOR_OVERLAY_TIMELINE);
    EXPECT_THAT(empty.text(), AllOf(HasSubstr("VISOR_FRAME"), HasSubstr("VISOR_ZONE")));
    empty.inspect();
    EXPECT_THAT(empty.text(), HasSubstr("No CPU zones. Put VISOR_ZONE"));
    empty.click("GPU zones");
    EXPECT_THAT(empty.text(), HasSubstr("No GPU zones. Put VISOR_GPU_ZONE"));
    empty.click("Messages");
    EXPECT_THAT(empty.text(), HasSubstr("VISOR_MESSAGE"));
}

TEST_F(Awkward, NamesStayTextEverywhere) {
    const std::string name = "=%s%n##a\n\xFF";
    const std::string written = R"(=%s%n##a\n\xff)";
    const Time start = add_empty_frame();
    const TrackId thread = game->track("T" + name);
    game->begin(thread, game->site(Site{"Z" + name, "F" + name, "L" + name, 7}), start);
    game->annotate(thread, {"", "X" + name});
    game->end(thread, game->now);
    const GpuContextId context = game->gpu_context({{}, "C" + name, "A" + name});
    game->add(context,
              {game->site("G" + name), start + 1, game->now, game->now - start, 0, thread, start, thread, start + 1});
    game->add(game->site("P" + name), PlotPoint{start, 1});
    game->add(Message{start + millisecond, thread, VISOR_SEVERITY_ERROR, "M" + name});
    game->play(20);
    const auto expect_shown = [&](std::string_view prefixes) {
        const std::string text = screen.text();
        for (const char prefix : prefixes) {
            EXPECT_THAT(text, HasSubstr(prefix + written));
        }
    };

    screen.show(VISOR_OVERLAY_HUD);
    expect_shown("ZG");
    screen.show(VISOR_OVERLAY_TIMELINE);
    expect_shown("TZCAGPM");
    screen.inspect();
    EXPECT_THAT(screen.text(), HasSubstr("Z" + written + " 1 100 ms"));
    screen.click("Z" + written);
    expect_shown("FLX");
    screen.click(screen.find("Messages", 1).centre());
    EXPECT_THAT(screen.text(), HasSubstr("error M" + written));
}

TEST_F(Awkward, PlotGoesOnAfterValuesThatAreNotNumbers) {
    const Time start = add_empty_frame();
    const SiteId plot = game->site("odd");
    const SiteId vast = game->site("vast");
    Time time = start;
    for (const double value : {10.0, std::nan(""), HUGE_VAL, -HUGE_VAL, 30.0}) {
        game->add(plot, PlotPoint{time += 15 * millisecond, value});
        game->add(vast, PlotPoint{time, std::isinf(value) ? std::copysign(1.7e308, value) : 0});
    }
    game->play(20);
    screen.show(VISOR_OVERLAY_TIMELINE);
    for (const char* text : {"10", "NaN", "infinity", "-infinity", "30", "10 to 30", "1.7e+308", "-1.7e+308"}) {
        EXPECT_NO_THROW(screen.find(text)) << text;
    }
    const ImDrawData& data = *screen.overlay.build(screen.display, OsTime{});
    for (const ImDrawVert& vertex : data.CmdLists[0]->VtxBuffer) {
        ASSERT_TRUE(vertex.pos.x >= 0 && vertex.pos.x <= 1920 && vertex.pos.y >= 0 && vertex.pos.y <= 1080);
    }
}

TEST_F(Awkward, LostEventsAreCountedAndDrawnWhereTheyWereLost) {
    game->play(1);
    const Time start = add_empty_frame();
    game->add(Gap{start + 20 * millisecond, start + 50 * millisecond, game->workers[0], {}, 1234});
    game->zone(game->workers[0], game->site("after"), start + 50 * millisecond, start + 80 * millisecond);
    game->add(Gap{start + 60 * millisecond, start + 70 * millisecond, {}, game->graphics, 6});
    game->play(20);
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), HasSubstr("1,240 events lost"));

    screen.show(VISOR_OVERLAY_TIMELINE);
    EXPECT_THAT(screen.text(), HasSubstr("6 zones lost"));
    const int top = static_cast<int>(screen.find("worker 1").min.y);
    const Area gap = screen.picture().crop({0, top, 1920, 10}).bounds([](Pixel pixel) {
        return pixel.near(pixel_of(colors::problem));
    });
    EXPECT_NEAR(gap.x, screen.find("+20 ms").min.x - 4, 2);
    EXPECT_NEAR(gap.x + gap.width, screen.find("+50 ms").min.x - 4, 2);
    EXPECT_THAT(screen.text(), HasSubstr("after 30.0 ms"));

    screen.inspect();
    screen.move(screen.find("1,234 events lost").centre());
    EXPECT_THAT(screen.text(), HasSubstr("1,234 events lost in 30.0 ms"));
}

TEST_F(Awkward, EvictedHistoryIsMarkedAndNotCountedAsRetained) {
    const auto recording = std::make_shared<SyntheticRecording>(std::size_t{64} << 10);
    const TrackId thread = recording->track("main");
    const SiteId site = recording->site("tick");
    for (Time second = 0; second < 600; ++second) {
        recording->zone(thread, site, second * one_second, (second + 1) * one_second);
        recording->seal();
    }
    const TimeRange kept = recording->publish()->range;
    ASSERT_GT(kept.start, 0);
    Screen small(recording);
    small.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(small.text(), HasSubstr(format_time(kept.length()) + " of history"));
    small.inspect();
    small.drag({400, 500}, {900, 500}, ImGuiMouseButton_Left);
    EXPECT_THAT(small.text(), HasSubstr("Evicted: raise VISOR_HISTORY_MB"));
}

TEST_F(Awkward, RunningZoneIsNotGivenALength) {
    game->begin(game->track("loader"), game->site("load level"), 0);
    game->play(100);
    screen.inspect();
    EXPECT_THAT(screen.text(), HasSubstr("loader load level running"));
    screen.move(screen.find("load level").centre());
    EXPECT_THAT(screen.text(), HasSubstr("1.60 s so far; still running"));
}

TEST_F(Awkward, NanosecondsStayApartAYearIntoARecording) {
    game->now = Time{365} * 24 * 3600 * one_second;
    game->add(main_frames, Frame{1, game->now, game->now + 400, 0, game->main_thread});
    game->zone(game->main_thread, game->site("first"), game->now, game->now + 101);
    game->zone(game->main_thread, game->site("second"), game->now + 200, game->now + 400);
    game->publish();
    screen.inspect();
    EXPECT_THAT(screen.text(), HasSubstr("first 101 ns second 200 ns"));
    EXPECT_NEAR(screen.find("second").min.x, screen.find("+200 ns").min.x, 1);
}

TEST_F(Awkward, TrianglesFollowPixelsAndNotZones) {
    const Time start = add_empty_frame();
    const SiteId sites[] = {game->site("a"), game->site("b"), game->site("c")};
    for (Time zone = 0; zone < 500'000; ++zone) {
        game->zone(game->main_thread, sites[zone * zone % 7 % 3], start + 200 * zone,
                   start + 200 * zone + 100 + zone % 97);
    }
    game->play(5);
    screen.show(VISOR_OVERLAY_TIMELINE);
    EXPECT_THAT(screen.text(), HasSubstr("Frame 9,999"));
    EXPECT_LT(screen.vertices(), 6000);
}

TEST_F(Awkward, FitsSmallAndLargeDisplays) {
    game->play(300);
    game->hitch(8 * millisecond);
    game->play(20);
    for (const Display display : {Display{500, 500}, Display{1280, 720}, Display{3840, 2160}}) {
        Screen sized(game, display);
        const auto expect_readable = [&](std::initializer_list<const char*> wanted) {
            const std::string text = sized.text();
            for (const char* part : wanted) {
                EXPECT_THAT(text, HasSubstr(part)) << display.width;
            }
            for (const DrawnText& drawn : sized.texts()) {
                EXPECT_GE(drawn.max.y - drawn.min.y, display.height > 2000 ? 26 : 12) << drawn.text;
                EXPECT_LE(drawn.max.x, display.width) << drawn.text;
            }
        };
        sized.show(VISOR_OVERLAY_HUD);
        expect_readable({"62.0 fps 16.1 ms Wait-bound", "physics 4.00 ms", "zones ~0.0%", "F6 save"});
        sized.show(VISOR_OVERLAY_TIMELINE);
        expect_readable({"GPU 5.00 ms", "load texture", "timer has wrapped", "worker 2", "F6 save", "of history"});
        sized.inspect();
        expect_readable({"Back to game", "load texture", "timer has wrapped", "update 1 14.0 ms 2.00 ms", "Help"});
        sized.click("scene");
        sized.move({0, 0});
        expect_readable({"3.50 ms before it ran"});
    }
}

TEST_F(Awkward, SurvivesRandomInputAndSizes) {
    game->play(100);
    game->hitch(40 * millisecond);
    game->play(100);
    std::mt19937 random(7);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    constexpr ImGuiKey keys[] = {ImGuiKey_W,         ImGuiKey_S,         ImGuiKey_A,        ImGuiKey_D,
                                 ImGuiKey_F,         ImGuiKey_H,         ImGuiKey_Home,     ImGuiKey_End,
                                 ImGuiKey_LeftArrow, ImGuiKey_LeftShift, ImGuiKey_LeftCtrl, ImGuiKey_Tab,
                                 ImGuiKey_Escape,    ImGuiKey_F1,        ImGuiKey_PageDown};
    Overlay& overlay = screen.overlay;
    overlay.set_inspecting(true);
    for (int step = 0; step < 4000; ++step) {
        const auto anywhere = [&](int size) { return static_cast<float>(below(size + 40) - 20); };
        overlay.move_mouse(anywhere(screen.display.width), anywhere(screen.display.height));
        if (below(3) == 0) overlay.press_mouse(below(3), below(2) == 0);
        if (below(5) == 0) overlay.turn_wheel(static_cast<float>(below(3) - 1), static_cast<float>(below(81) - 40));
        if (below(3) == 0) overlay.press_key(keys[below(std::size(keys))], below(3) == 0);
        if (below(20) == 0) overlay.type_text("\xC3%s");
        if (below(50) == 0) overlay.release_input();
        if (below(50) == 0) screen.display = {1 + below(1500), 1 + below(1000), static_cast<float>(below(3))};
        if (below(50) == 0) overlay.set_mode(static_cast<VisorOverlayMode>(below(3)));
        if (below(50) == 0) overlay.set_inspecting(below(4) > 0);
        screen.wait(16 * millisecond);
    }
    overlay.set_inspecting(false);
    screen.display = {1920, 1080};
    screen.show(VISOR_OVERLAY_HUD);
    screen.wait(2 * one_second);
    EXPECT_THAT(screen.text(), HasSubstr("62.5 fps"));
}

}  // namespace
}  // namespace visor::test
