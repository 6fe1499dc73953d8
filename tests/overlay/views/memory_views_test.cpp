// Memory pools, as plots and in their tab.
#include "tests/overlay/views/activities.hpp"

namespace visor::test {
namespace {

TEST_F(Activities, PlotsAreWrittenAndScaledByTheirUnit) {
    add_memory();
    inspect();
    EXPECT_THAT(screen.text(), HasSubstr("1.00 MB to 3.00 MB"));
    const DrawnText name = screen.find("CPU load: game");
    const Area line = screen.picture().crop({900, static_cast<int>(name.min.y) - 2, 1, 36}).bounds([](Pixel pixel) {
        return pixel.near(pixel_of(colors::plot));
    });
    EXPECT_NEAR(line.y, 36 * 0.75, 3);
    screen.move({900, name.centre().y});
    EXPECT_THAT(screen.text(), HasSubstr("CPU load: game: 25%"));
}

TEST_F(SmallScreen, PoolsAndJobsGiveWayToThreadsInTheLiveTimeline) {
    for (int pool = 0; pool < 20; ++pool) {
        game->add(game->site(Site{.name = "pool " + std::to_string(pool), .unit = Unit::bytes}), PlotPoint{0, 4096});
    }
    for (Time frame = 0; frame < 10; ++frame) {
        game->builder().add(Flow{frame * 16 * millisecond, (frame * 16 + 1) * millisecond,
                                 (frame * 16 + 9) * millisecond, 1, 0, decode, main, worker});
    }
    game->publish();
    screen.show(VISOR_OVERLAY_TIMELINE);
    EXPECT_THAT(screen.text(),
                AllOf(HasSubstr("physics 4.00 ms"), HasSubstr("jobs decode 8.00 ms"), HasSubstr("worker 2"),
                      HasSubstr("pool 0"), Not(HasSubstr(" +1 ")), ContainsRegex("1[0-9] more tracks")));
}

TEST_F(Activities, MemoryTabListsPoolsAndTheScopesAllocations) {
    add_memory();
    inspect();
    screen.click("Memory");
    EXPECT_THAT(screen.text(), HasSubstr("textures (in doubt) 3.00 MB 1 3.00 MB\nheap 2.00 KB 1 2.29 KB"));
    EXPECT_THAT(screen.text(), HasSubstr("upload textures 1 3.00 MB 0 0 B\nstreaming heap 2 400 B 1 100 B\n"));
    screen.click("2.29 KB");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("heap: 400 B in 2 allocations, 100 B freed"), Not(HasSubstr("upload"))));
    screen.click("By frame");
    EXPECT_THAT(screen.text(), HasSubstr("heap: 1 frame, with a mean of 400 B in 2.00 allocations"));
    screen.click("Use all history");
    EXPECT_THAT(screen.text(), HasSubstr("Freed\n1 16.0 ms 1 2.00 KB 0 0 B\n9 16.0 ms 2 400 B 1 100 B\n"));
    screen.click("400 B");
    EXPECT_THAT(screen.text(), HasSubstr("Frame 9, 16.0 ms"));
}

TEST_F(Activities, MemoryTabListsWhatWasLiveAtTheEndOfTheScope) {
    add_memory();
    inspect();
    screen.click("Memory");
    screen.click("Live by zone");
    EXPECT_THAT(screen.text(), HasSubstr("All pools: 3.00 MB in 3 allocations live at 0.144 s"));
    EXPECT_THAT(screen.text(), HasSubstr("outside any zone heap 1 2.00 KB 143 ms\nstreaming heap 1 300 B 13.0 ms"));
    screen.click("Live list");
    EXPECT_THAT(screen.text(), HasSubstr("0xd0 3.00 MB 12.0 ms upload main textures\n0xa0 2.00 KB"));
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("0xc0"), Not(HasSubstr("0xb0"))));
    screen.click("Use all history");
    EXPECT_THAT(screen.text(), Not(HasSubstr("0xc0")));
}

TEST(Memory, SaysSoWhenWhatWasLiveIsNotKnown) {
    const auto recording = std::make_shared<SyntheticRecording>(std::size_t{64} << 10);
    const TrackId thread = recording->track("main");
    const SiteId heap = recording->site("heap");
    for (Time second = 0; second < 600; ++second) {
        recording->zone(thread, heap, second * one_second, (second + 1) * one_second);
        recording->seal();
    }
    recording->builder().emit(encode_list<Pool>({{heap, 10, 1, 10}}));
    recording->publish();
    Screen screen(recording);
    screen.inspect();
    screen.click("Memory");
    screen.click("Live list");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("not known at 600.000 s"), HasSubstr("raise VISOR_HISTORY_MB")));
}

}  // namespace
}  // namespace visor::test
