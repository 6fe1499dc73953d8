// Jobs, spans and fibers, in the timeline and in their tab.
#include "tests/overlay/views/activities.hpp"

namespace visor::test {
namespace {

TEST_F(Activities, OverlappingSpansHaveLanesAndNameBothThreads) {
    add_jobs();
    inspect();
    EXPECT_THAT(screen.text(), HasSubstr("Spans request: rock.ktx 8.00 ms\nrequest: tree.ktx 10.0 ms"));
    EXPECT_THAT(hover("request: tree.ktx"),
                HasSubstr("Time 10.0 ms\nText tree.ktx\nBegan 0.132 s on main\nEnded 0.142 s on worker 2"));
}

TEST_F(Activities, JobsTimeInTheQueueIsApartFromItsRun) {
    add_jobs();
    inspect();
    EXPECT_THAT(hover("decode", 1), HasSubstr("decode\nQueued 2.00 ms\nRan 3.00 ms\nSubmitted 0.129 s on main\n"
                                              "Began 0.131 s on worker 2\nJob 0x10 of group 0x7"));
    screen.click("Jobs");
    EXPECT_THAT(screen.text(), HasSubstr("Max queued\ndecode 2 4.00 ms 2.00 ms 3.00 ms 3.00 ms 4.00 ms"));
    EXPECT_THAT(screen.text(), HasSubstr("request 2 18.0 ms 9.00 ms 10.0 ms"));
}

TEST_F(Activities, NamesOfJobsAreWholeOnANarrowScreen) {
    game->builder().add(Flow{at(1), at(7), at(9), 1, 0, game->site("decode the next level"), main, other});
    screen.display = {1280, 1080};
    inspect();
    open_tab("Jobs");
    EXPECT_THAT(screen.text(), HasSubstr("decode the next level 1 "));
}

TEST_F(Activities, ArrowsAreForAllOfAFewJobsAndElseForTheHoveredOne) {
    // Between the submission and the run, in the lane of worker 1's jobs.
    const auto arrow_brightness = [&] {
        const DrawnText job = screen.find("decode");
        const Picture before =
            screen.picture().crop({static_cast<int>(job.min.x) - 20, static_cast<int>(job.min.y), 1, 13});
        return before.bounds([](Pixel pixel) { return pixel.near(pixel_of(colors::text), 170); }).width;
    };
    add_jobs();
    inspect();
    EXPECT_EQ(arrow_brightness(), 1);

    screen.overlay.set_inspecting(false);
    for (std::uint64_t job = 0; job < 100; ++job) {
        game->builder().add(Flow{at(13), at(13.1), at(13.11), 100 + job, 0, queue, main, other});
    }
    inspect();
    EXPECT_EQ(arrow_brightness(), 0);
    hover("decode");
    EXPECT_EQ(arrow_brightness(), 1);
}

TEST_F(Activities, JobsSubmittedTogetherHaveOneArrowForTheLongestQueued) {
    game->builder().add(Flow{at(1), at(7), at(9), 1, 0, decode, main, other});
    const auto drawn = [&] {
        screen.overlay.set_inspecting(false);
        inspect();
        return screen.picture().crop({0, 0, 1920, static_cast<int>(screen.find("worker 2").min.y)});
    };
    const auto bright = [](const Picture& picture) { return picture.count_near(pixel_of(colors::text), 60); };
    const int with_one = bright(drawn());
    for (std::uint64_t job = 2; job < 30; ++job) {
        game->builder().add(Flow{at(1), at(3), at(3.01), job, 0, decode, main, other});
    }
    EXPECT_EQ(bright(drawn()), with_one);
}

TEST_F(Activities, TheLabelOfASuspendedZoneIsLightAndAboveTheVeil) {
    const TrackId fiber{50};
    ZoneEncoder& zones = game->builder().add_track({fiber, "loader", 0, true}, 0);
    zones.begin(game->site(Site{.name = "parse", .color = 0x20E0E0}), at(1));
    zones.end(at(13));
    game->builder().add(FiberRun{at(1), at(1.01), fiber, worker});
    game->builder().add(FiberRun{at(10), at(13), fiber, other});
    inspect();
    const DrawnText label = screen.find("parse");
    const Area area{static_cast<int>(label.min.x), static_cast<int>(label.min.y), 30, 10};
    EXPECT_GT(screen.picture().crop(area).count_near(pixel_of(colors::text), 60), 10);
}

TEST_F(Activities, FibersAndThreadsNameEachOtherAndASuspendedZoneIsVeiled) {
    add_fiber();
    inspect();
    EXPECT_THAT(screen.text(), ContainsRegex("worker 1 .*fibers loader 3.00 ms\nworker 2 .*fibers loader 3.00 ms\n"));
    EXPECT_THAT(screen.text(), HasSubstr("loader parse 12.0 ms\nruns on worker 1 3.00 ms suspended worker 2 3.00 ms"));
    const Picture zone = line_through(screen.find("parse"));
    EXPECT_FALSE(zone.at(static_cast<int>(screen.find("suspended").min.x), 0).near(pixel_of(rgb(0x20E0E0))));
    EXPECT_TRUE(zone.at(static_cast<int>(screen.find("worker 2", 1).min.x), 0).near(pixel_of(rgb(0x20E0E0))));
}

}  // namespace
}  // namespace visor::test
