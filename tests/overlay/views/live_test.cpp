// The views that show while the game is played: the HUD, the live timeline and notices.
#include <gmock/gmock.h>

#include "overlay/views/theme.hpp"
#include "tests/overlay/views/screen.hpp"
#include "tests/overlay/views/small_game.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/recent.hpp"

namespace visor::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Live : public testing::Test {
protected:
    std::shared_ptr<SmallGame> game = std::make_shared<SmallGame>();
    Screen screen{game};
};

TEST_F(Live, HudShowsRateTimesAndOnePercentLow) {
    game->play(49);
    game->hitch(24 * millisecond);
    game->play(150);
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), HasSubstr("62.5 fps 16.0 ms Wait-bound"));
    // The slowest two of 200 frames take 40 and 16 ms.
    EXPECT_THAT(screen.text(), HasSubstr("1% low 35.7 fps CPU 9.00 ms GPU 5.00 ms"));
    EXPECT_THAT(screen.text(), HasSubstr("3.22 s of history"));
}

TEST_F(Live, HudListsTheCostliestZonesBySelfTimeWithoutWaits) {
    game->play(200);
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), ContainsRegex("physics 4.00 ms\n(render 3.00 ms\n|animate 3.00 ms\n){2}update 2.00 ms\n"
                                             "cull batch 1.80 ms\nGPU zones.*\nscene 3.00 ms\nshadows 2.00 ms\n"));
    EXPECT_THAT(screen.text(), Not(HasSubstr("present")));
}

TEST_F(Live, HudSaysWhatLimitsTheGame) {
    game->play(100, {.gpu = 15 * millisecond});
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), HasSubstr("GPU-bound"));

    game->play(100, {.length = 20 * millisecond, .stall = 10 * millisecond});
    screen.wait(2 * one_second);
    EXPECT_THAT(screen.text(), HasSubstr("50.0 fps 20.0 ms CPU-bound"));
}

TEST_F(Live, HudNumbersHoldStillBetweenRefreshes) {
    game->play(100);
    screen.show(VISOR_OVERLAY_HUD);
    game->play(100, {.length = 20 * millisecond});
    screen.wait(400 * millisecond);
    EXPECT_THAT(screen.text(), HasSubstr("62.5 fps 16.0 ms"));
    screen.wait(2 * one_second);
    EXPECT_THAT(screen.text(), HasSubstr("50.0 fps 20.0 ms"));
}

TEST_F(Live, HudShowsTheMeanCostOfDrawing) {
    game->play(100);
    screen.show(VISOR_OVERLAY_HUD);
    screen.overlay.add_render_cost(30 * microsecond);
    screen.overlay.add_render_cost(50 * microsecond);
    screen.wait(2 * one_second);
    EXPECT_THAT(screen.text(), HasSubstr("Visor draw 40.0 µs"));
}

TEST(Overhead, IsTheShareOfACoreBetweenTwoSamples) {
    const OverheadSample earlier{one_second, {100 * millisecond, 5'000'000, 20}, 7 * millisecond};
    const OverheadSample later{3 * one_second, {130 * millisecond, 6'000'000, 20}, 17 * millisecond};
    EXPECT_DOUBLE_EQ(overhead_between(earlier, later).background, 0.02);
    EXPECT_DOUBLE_EQ(overhead_between(earlier, later).zones, 0.01);
}

TEST_F(Live, RedShowsOnlyOnceAFrameIsOverBudget) {
    game->play(100);
    for (const VisorOverlayMode mode : {VISOR_OVERLAY_TIMELINE, VISOR_OVERLAY_HUD}) {
        screen.show(mode);
        EXPECT_EQ(screen.picture().count_near(pixel_of(colors::over_budget), 24), 0);
    }
    game->hitch(30 * millisecond);
    game->play(20);
    screen.wait(2 * one_second);
    EXPECT_GT(screen.picture().count_near(pixel_of(colors::over_budget)), 20);
    EXPECT_THAT(screen.text(), HasSubstr("46.0 ms"));
}

TEST_F(Live, TimelineHoldsTheWorstFrameOfTheLastSecondFromItsStart) {
    game->play(10);
    game->hitch(50 * millisecond);
    game->play(300);
    game->hitch(8 * millisecond);
    game->play(20);
    screen.show(VISOR_OVERLAY_TIMELINE);
    const std::string text = screen.text();
    EXPECT_THAT(text, HasSubstr("Worst of the last second Frame 312 24.0 ms CPU 17.0 ms GPU 5.00 ms"));
    EXPECT_THAT(text, HasSubstr("main update 14.0 ms render 3.00 ms present 7.00 ms"));
    EXPECT_THAT(text, HasSubstr("physics 4.00 ms load texture 8.00 ms"));
    EXPECT_THAT(text, HasSubstr("GPU scene 5.00 ms"));
    EXPECT_THAT(text, HasSubstr("worker 2 animate"));
    EXPECT_THAT(text, HasSubstr("1,211"));
    EXPECT_THAT(text, HasSubstr("Messages rock.ktx was not cached"));
    EXPECT_NEAR(screen.find("update").min.x, screen.find("0").min.x, 1);
}

TEST_F(Live, TimelineDrawsZonesInProportion) {
    game->play(100);
    screen.show(VISOR_OVERLAY_TIMELINE);
    const Picture picture = screen.picture();
    const auto extent_of = [&](const char* name) {
        const int y = static_cast<int>(screen.find(name).min.y) - 1;
        const Pixel color = pixel_of(site_color({name}));
        const int x = static_cast<int>(screen.find(name).min.x);
        std::pair<double, double> ends{x, x};
        while (picture.at(static_cast<int>(ends.first) - 1, y).near(color))
            --ends.first;
        while (picture.at(static_cast<int>(ends.second), y).near(color))
            ++ends.second;
        return ends;
    };
    const auto [origin, update_end] = extent_of("update");
    const double per_ms = (update_end + 1 - origin) / 6;
    EXPECT_GT(per_ms, 60);
    EXPECT_NEAR(extent_of("physics").first, origin + per_ms, 2);
    EXPECT_NEAR(extent_of("physics").second, origin + 5 * per_ms, 2);
    EXPECT_NEAR(extent_of("scene").first, origin + 10 * per_ms, 3);
    EXPECT_NEAR(extent_of("scene").second, origin + 15 * per_ms, 4);
}

TEST_F(Live, TimelineStaysStillForASecond) {
    game->play(100);
    screen.show(VISOR_OVERLAY_TIMELINE);
    game->hitch(8 * millisecond);
    game->play(5);
    screen.wait(900 * millisecond);
    EXPECT_THAT(screen.text(), Not(HasSubstr("Frame 101")));
    screen.wait(2 * one_second);
    EXPECT_THAT(screen.text(), HasSubstr("Frame 101 24.0 ms"));
}

TEST_F(Live, TimelineMissesNoHitchBetweenTwoRefreshesAndShowsItOnce) {
    game->play(100);
    screen.show(VISOR_OVERLAY_TIMELINE);
    game->hitch(8 * millisecond);
    game->play(70);
    screen.wait(2 * one_second);
    EXPECT_THAT(screen.text(), HasSubstr("Frame 101 24.0 ms"));
    game->play(70);
    screen.wait(2 * one_second);
    EXPECT_THAT(screen.text(), Not(HasSubstr("Frame 101")));
}

TEST_F(Live, HudSaysWhenFramesHaveStopped) {
    game->play(100);
    game->zone(game->main_thread, game->site("loading screen"), game->now, game->now + 20 * one_second);
    game->publish();
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), HasSubstr("62.5 fps 16.0 ms 20.0 s ago"));
}

TEST_F(Live, TimelineWaitsForAFramesGpuWork) {
    game->play(100);
    game->add(main_frames, Frame{101, game->now, game->now + 30 * millisecond, 0, game->main_thread});
    game->publish();
    screen.show(VISOR_OVERLAY_TIMELINE);
    EXPECT_THAT(screen.text(), ContainsRegex("Worst of the last second Frame [0-9]+ 16.0 ms CPU 9.00 ms GPU 5.00 ms"));
}

TEST_F(Live, GpuHeaderDescribesTheContext) {
    game->play(100);
    screen.show(VISOR_OVERLAY_TIMELINE);
    EXPECT_THAT(screen.text(), HasSubstr("graphics Vulkan submitted by main first seen at 0.010 s 200 zones "
                                         "accuracy ±1.50 µs (calibrated) 36 valid bits timer has wrapped"));
}

TEST_F(Live, TimelineSaysHowManyTracksDoNotFit) {
    game->play(100);
    const SiteId job = game->site("job");
    for (int thread = 0; thread < 100; ++thread) {
        game->zone(game->track("pool " + std::to_string(thread)), job, 0, game->now);
    }
    game->publish();
    screen.show(VISOR_OVERLAY_TIMELINE);
    const auto drawn = std::ranges::count(screen.texts(), "job", &DrawnText::text);
    EXPECT_GT(drawn, 5);
    // With the plot.
    EXPECT_THAT(screen.text(), HasSubstr(std::to_string(101 - drawn) + " more tracks"));
}

TEST_F(Live, TimelineCutsTheDepthOfWorkersBeforeThatOfTheMainThread) {
    const auto nest = [&](TrackId track, const std::string& name) {
        for (int depth = 0; depth < 5; ++depth) {
            game->begin(track, game->site(name + std::to_string(depth)), 0);
        }
    };
    nest(game->main_thread, "main ");
    for (int thread = 0; thread < 7; ++thread) {
        nest(game->track("pool"), "job ");
    }
    game->play(100);
    screen.show(VISOR_OVERLAY_TIMELINE);
    EXPECT_THAT(screen.text(), HasSubstr("main 3 running"));
    EXPECT_THAT(screen.text(), HasSubstr("pool +3 job 0 running"));
    EXPECT_THAT(screen.text(), Not(HasSubstr("more track")));
}

TEST_F(Live, FollowsAResizeAtOnce) {
    game->play(100);
    screen.show(VISOR_OVERLAY_TIMELINE);
    screen.display = {1700, 1080};
    screen.settle();
    EXPECT_EQ(screen.picture().width, 1700);
}

TEST_F(Live, HintsNameTheKeysThatAreBound) {
    game->play(10);
    screen.overlay.set_hotkey_names({{"Ctrl+P", "Pause", ""}});
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), HasSubstr("Ctrl+P timeline Pause inspect\n"));
}

TEST_F(Live, NoticeShowsForAFewSeconds) {
    screen.show(VISOR_OVERLAY_HUD);
    screen.overlay.show_notice("saved 100%s.visor", false);
    screen.settle();
    screen.wait(3 * one_second);
    EXPECT_THAT(screen.text(), HasSubstr("saved 100%s.visor"));
    screen.wait(3 * one_second);
    EXPECT_THAT(screen.text(), Not(HasSubstr("saved")));
}

TEST_F(Live, DrawsTheSameForANewRenderer) {
    game->play(100);
    screen.show(VISOR_OVERLAY_HUD);
    const Picture before = screen.picture();
    screen.replace_renderer();
    screen.settle();
    EXPECT_EQ(screen.picture().count_differences(before), 0);
}

}  // namespace
}  // namespace visor::test
