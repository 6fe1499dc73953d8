// Locks, beneath their threads and in their tab.
#include "tests/overlay/views/activities.hpp"

namespace visor::test {
namespace {

TEST_F(Activities, WaitsAndHoldsAreBeneathTheirThreads) {
    add_locks();
    inspect();
    EXPECT_THAT(screen.text(),
                ContainsRegex("\nmain [^\n]*\nphysics[^\n]*\nlocks wait for queue 3.00 ms queue 2.00 ms\n"));
    EXPECT_THAT(screen.text(),
                ContainsRegex("worker 1 .*locks queue 4.00 ms\nworker 2 .*locks assets .shared. 3.00 ms"));
    EXPECT_GT(line_through(screen.find("wait for queue")).count_near(pixel_of(colors::lock_wait)), 100);
    EXPECT_EQ(line_through(screen.find("assets (shared)")).count_near(pixel_of(colors::quiet_hold), 2), 0) << "hollow";
}

TEST_F(Activities, HoverSaysWhoBlockedAWaitAndWhomAHoldBlocked) {
    add_locks();
    inspect();
    EXPECT_THAT(hover("wait for queue"), HasSubstr("queue\nLock exclusive, at 0x1000\nWait 3.00 ms\nHold 2.00 ms\n"
                                                   "Blocked by worker 1, which took it in streaming\nStart"));
    EXPECT_THAT(hover("queue", 1), HasSubstr("Wait none\nHold 4.00 ms\nBlocked main for 3.00 ms\n"
                                             "Start 0.129 s on worker 1 in streaming"));
}

TEST_F(Activities, HoverOnALockDimsAllButItsOtherUses) {
    add_locks();
    inspect();
    const int waits = pixels(colors::lock_wait);
    hover("queue", 1);
    EXPECT_EQ(pixels(colors::lock_wait), waits);
    hover("assets (shared)");
    EXPECT_LT(pixels(colors::lock_wait), waits / 10);
}

TEST_F(Activities, FoldingAThreadHidesTheRowsBeneathItAndNoOthers) {
    add_locks();
    inspect();
    screen.click("main");
    EXPECT_THAT(screen.text(), AllOf(Not(HasSubstr("wait for queue")), HasSubstr("locks queue 4.00 ms")));
}

TEST_F(Activities, WaitThatHasNotEndedIsShownAsSuch) {
    list<LockUse>({{at(2),
                    game->now,
                    game->now,
                    0x1000,
                    queue,
                    main,
                    {},
                    worker,
                    streaming,
                    false,
                    false,
                    true,
                    ZoneState::open}});
    inspect();
    EXPECT_THAT(screen.text(), HasSubstr("wait for queue not ended"));
    EXPECT_THAT(hover("wait for queue"), HasSubstr("Wait 30.0 ms so far\nBlocked by worker 1"));
}

TEST_F(Activities, ContendedUsesShowAtAnyZoomAndQuietOnesWhenFewAreInView) {
    for (Time time = 0; time < game->now; time += microsecond) {
        use(hold(worker, time, time + 500, false));
        use(wait(other, time, time + 100, time + 200, worker));
    }
    use(wait(main, at(2), at(2) + 50, at(2) + 90, worker));
    inspect();
    EXPECT_GT(pixels(colors::quiet_hold), 3000);
    screen.tap(ImGuiKey_Home);
    EXPECT_LT(pixels(colors::quiet_hold), 300);
    EXPECT_THAT(line_through(screen.find("contended locks")).count_near(pixel_of(colors::lock_wait)), testing::Eq(1));
    EXPECT_LT(screen.vertices(), 12'000);
    screen.move({900, screen.find("contended locks", 2).centre().y});
    EXPECT_THAT(screen.text(), ContainsRegex("[0-9]+ lock uses in .*\nLongest wait: queue, 100 ns\nClick to zoom in"));
}

TEST_F(Activities, LocksTabSaysWhoBlockedWhom) {
    add_locks();
    inspect();
    screen.click("Locks");
    EXPECT_THAT(screen.text(),
                HasSubstr("queue 1 3.00 ms 3.00 ms 2 0 6.00 ms 4.00 ms\nassets 0 0 ns 0 ns 1 1 3.00 ms"));
    EXPECT_THAT(screen.text(), HasSubstr("Waiter Blocked by In zone Waits Waited\nmain worker 1 streaming 1 3.00 ms"));
    screen.click("Shared");
    EXPECT_THAT(screen.text(), HasSubstr("Max hold\nassets"));
    screen.click("assets");
    EXPECT_THAT(screen.text(), HasSubstr("Nobody waited for it"));
}

TEST_F(SmallScreen, JumpToTheLongestWaitFindsItAmongManyThreads) {
    for (int thread = 0; thread < 150; ++thread) {
        const TrackId track = game->track("pool " + std::to_string(thread));
        game->zone(track, decode, 0, game->now);
        const Time start = thread == 120 ? 20 * millisecond : at(1);
        use(wait(track, start, start + (thread == 120 ? 9 : 2) * millisecond, start + 10 * millisecond, worker));
    }
    inspect();
    screen.click("Locks");
    screen.click("Use all history");
    EXPECT_THAT(screen.text(), HasSubstr("queue 150 307 ms 9.00 ms"));
    screen.click("Go to the longest wait");
    EXPECT_THAT(screen.text(), ContainsRegex("pool 120 decode[^\n]*\nlocks wait for queue 9.00 ms"));
    EXPECT_THAT(screen.text(), HasSubstr("Start 0.020 s on pool 120"));
}

TEST_F(Activities, ARowBeneathATrackComesWithItsFirstBarInViewAndGoesAtAJumpToAHitch) {
    use(hold(worker, at(-8), at(-4)));
    game->builder().add(Hitch{.start = at(0), .end = at(16), .frame_number = 9, .causes = {{.track = main}}});
    inspect();
    EXPECT_THAT(screen.text(), Not(HasSubstr("\nlocks")));
    screen.tap(ImGuiKey_LeftArrow);
    EXPECT_THAT(screen.text(), HasSubstr("\nlocks queue"));
    screen.tap(ImGuiKey_RightArrow);
    EXPECT_THAT(screen.text(), HasSubstr("\nlocks\n"));
    screen.tap(ImGuiKey_N);
    EXPECT_THAT(screen.text(), Not(HasSubstr("\nlocks")));
}

}  // namespace
}  // namespace visor::test
