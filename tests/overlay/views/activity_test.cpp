// The views of locks, memory, jobs, fibers, spans, sections, parameters, facts and messages.
#include <gmock/gmock.h>

#include "overlay/views/theme.hpp"
#include "tests/overlay/views/screen.hpp"
#include "tests/overlay/views/small_game.hpp"
#include "worker/blocks/tables.hpp"

namespace visor::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Ten frames of SmallGame. Inspect mode opens at the ninth, from whose start at() counts.
class Activities : public testing::Test {
protected:
    explicit Activities(Display display = {1920, 1080}) : screen(game, display) { game->play(10); }

    static Time at(double milliseconds) { return 128 * millisecond + static_cast<Time>(milliseconds * 1e6); }

    void inspect() {
        game->publish();
        screen.inspect();
    }
    template <typename Kind>
    void list(const std::vector<Kind>& records) {
        game->builder().emit(encode_list(records));
    }
    // The tab bar is drawn after the timeline, whose rows may have the same name.
    void open_tab(std::string_view title) {
        const std::vector<DrawnText> texts = screen.texts();
        screen.click(screen.find(title, std::ranges::count(texts, title, &DrawnText::text) - 1).centre());
    }
    std::string hover(std::string_view text, std::size_t skip = 0) {
        screen.move(screen.find(text, skip).centre());
        return screen.text();
    }
    int pixels(ImU32 color) const { return screen.picture().count_near(pixel_of(color), 2); }
    // The row of pixels through the middle of a text.
    Picture line_through(const DrawnText& text) const {
        return screen.picture().crop({0, static_cast<int>(text.centre().y), screen.display.width, 1});
    }

    void use(const LockUse& use) { game->builder().add(use.contended ? contended_locks : quiet_locks, use); }
    LockUse hold(TrackId track, Time start, Time end, bool contended = true) const {
        return {start, start, end, 0x1000, queue, track, streaming, {}, {}, false, true, contended};
    }
    LockUse wait(TrackId track, Time start, Time acquired, Time end, TrackId blocker) const {
        return {start, acquired, end, 0x1000, queue, track, {}, blocker, streaming, false, true, true};
    }

    // Worker 1 holds "queue" from 1 to 5, main waits from 2 and holds it until 7, and worker 2 reads "assets".
    void add_locks() {
        use(hold(worker, at(1), at(5)));
        use(wait(main, at(2), at(5), at(7), worker));
        use({at(8), at(8), at(11), 0x2000, game->site("assets"), other, {}, {}, {}, true, true, false});
    }

    void allocate(SiteId pool, std::uint64_t address, std::uint64_t size, Time time, SiteId zone, Time freed = 0) {
        const Allocation allocation{address, size, time, main, zone};
        game->builder().add(pool, MemoryEvent{time, MemoryEvent::Kind::allocated, allocation});
        if (freed > 0) game->builder().add(pool, MemoryEvent{freed, MemoryEvent::Kind::freed, allocation});
    }

    void add_memory() {
        const SiteId heap = game->site(Site{.name = "heap", .unit = Unit::bytes});
        const SiteId textures = game->site(Site{.name = "textures", .unit = Unit::bytes});
        allocate(heap, 0xA0, 2048, millisecond, SiteId::none);
        allocate(heap, 0xB0, 100, at(1), streaming, at(2));
        allocate(heap, 0xC0, 300, at(3), streaming, at(20));
        allocate(textures, 0xD0, 3 << 20, at(4), game->site("upload"));
        list<Pool>({{heap, 2048, 1, 2348}, {textures, 3 << 20, 1, 3 << 20, true}});
        game->add(textures, PlotPoint{at(0), 1 << 20});
        game->add(textures, PlotPoint{at(4), 3 << 20});
        game->add(game->site(Site{.name = "CPU load: game", .unit = Unit::percent}), PlotPoint{at(0), 24.6});
    }

    void add_jobs() {
        game->builder().add(Flow{at(1), at(3), at(6), 0x10, 0x7, decode, main, other});
        game->builder().add(Flow{at(7), at(11), at(12), 0x11, 0, decode, main, worker});
        const SiteId request = game->site("request");
        game->builder().add(Span{at(1), at(9), 1, request, main, worker, ZoneState::whole, "rock.ktx"});
        game->builder().add(Span{at(4), at(14), 2, request, main, other, ZoneState::whole, "tree.ktx"});
    }

    // Its one zone lasts from 1 to 13, and it is suspended from 4 to 10.
    void add_fiber() {
        const TrackId fiber{50};
        ZoneEncoder& zones = game->builder().add_track({fiber, "loader", 0, true}, 0);
        zones.begin(game->site(Site{.name = "parse", .color = 0x20E0E0}), at(1));
        zones.end(at(13));
        game->builder().add(FiberRun{at(1), at(4), fiber, worker});
        game->builder().add(FiberRun{at(10), at(13), fiber, other});
    }

    void add_sections() {
        game->builder().add(Section{0, 48 * millisecond, 1, ZoneState::whole, "level", "Forest"});
        game->builder().add(Section{96 * millisecond, at(16), 2, ZoneState::whole, "level", "Caves"});
        game->builder().add(Section{at(2), at(9), 3, ZoneState::whole, "level", "Boss"});
        list<Section>({{at(5), game->now, 4, ZoneState::open, "menu", "Map"}});
    }

    void add_facts() {
        list<Parameter>({{"enemies", Parameter::Kind::integer, 40, 0, 100},
                         {"shadows on", Parameter::Kind::boolean, 1, 0, 1},
                         {"explode", Parameter::Kind::trigger},
                         {"seed", Parameter::Kind::integer, 7, INT32_MIN, INT32_MAX}});
        list<HostFact>({{"processor", "Z80"}});
        list<Tag>({{"build", "1234"}});
    }

    void add_everything() {
        add_locks();
        add_memory();
        add_jobs();
        add_fiber();
        add_sections();
        add_facts();
        game->builder().add(Bookmark{at(12), "it stuttered"});
        game->add(Message{at(3), main, VISOR_SEVERITY_WARNING, "rock.ktx was not cached"});
    }

    std::shared_ptr<SmallGame> game = std::make_shared<SmallGame>();
    Screen screen;
    const TrackId main = game->main_thread;
    const TrackId worker = game->workers[0];
    const TrackId other = game->workers[1];
    const SiteId queue = game->site("queue");
    const SiteId streaming = game->site("streaming");
    const SiteId decode = game->site("decode");
};

class SmallScreen : public Activities {
protected:
    SmallScreen() : Activities({1280, 720}) {}
};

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

TEST_F(SmallScreen, ABookmarksNameIsBelowEveryTrack) {
    for (int thread = 0; thread < 40; ++thread) {
        game->zone(game->track("pool"), decode, 0, game->now);
    }
    game->builder().add(Bookmark{at(0), "it stuttered"});
    inspect();
    const float top = screen.find("it stuttered").min.y;
    const std::vector<DrawnText> texts = screen.texts();
    const auto labels = std::ranges::count(texts, "decode", &DrawnText::text);
    EXPECT_LT(screen.find("decode", labels - 1).max.y, top);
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

TEST_F(Activities, BookmarkIsMarkedAtItsTime) {
    game->builder().add(Bookmark{at(12), "it stuttered"});
    inspect();
    const DrawnText mark = screen.find("it stuttered");
    EXPECT_NEAR(mark.min.x, screen.find("+12 ms").min.x, 3);
}

TEST_F(Activities, ClickOnASectionLimitsEveryTableToIt) {
    add_everything();
    use(hold(worker, 0, millisecond));
    inspect();
    EXPECT_THAT(screen.text(), HasSubstr("level Caves 48.0 ms\nBoss 7.00 ms\nmenu Map not ended\n"));
    screen.click("Caves");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("level: Caves, 48.0 ms"), HasSubstr("update 3 18.0 ms")));
    screen.click("Boss");
    screen.click("Locks");
    EXPECT_THAT(screen.text(), HasSubstr("queue 1 3.00 ms 3.00 ms 2 0 5.00 ms"));
    screen.click("Memory");
    EXPECT_THAT(screen.text(), HasSubstr("streaming heap 1 300 B"));
    screen.click("Jobs");
    EXPECT_THAT(screen.text(), HasSubstr("No whole job lies in this range"));
}

TEST_F(Activities, SectionCanBeChosenFromAListThatEscapeCloses) {
    add_sections();
    inspect();
    screen.click("Section");
    screen.tap(ImGuiKey_Escape);
    EXPECT_THAT(screen.text(), Not(HasSubstr("level: Forest")));
    EXPECT_FALSE(screen.overlay.take_requests().leave_inspect);
    screen.click("Section");
    EXPECT_THAT(screen.text(), HasSubstr("menu: Map 27.0 ms so far, from 0.133 s"));
    screen.click("level: Forest");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("level: Forest, 48.0 ms"), HasSubstr("level Forest 48.0 ms")));
}

TEST_F(Activities, ParametersShowWhatTheUserSetAndPassItOn) {
    add_facts();
    inspect();
    screen.click("Parameters");
    EXPECT_THAT(screen.text(), HasSubstr("enemies 40 0 to 100"));
    EXPECT_THAT(screen.overlay.take_requests().parameters, IsEmpty());
    const ImVec2 slider = screen.find("40").centre();
    screen.drag(slider, slider + ImVec2(600, 0), ImGuiMouseButton_Left);
    EXPECT_THAT(screen.overlay.take_requests().parameters, testing::Contains(ParameterChange{"enemies", 100}));
    screen.click({screen.find("Trigger").min.x, screen.find("shadows on").centre().y});
    screen.click("Trigger");
    screen.click("Trigger");
    EXPECT_THAT(
        screen.overlay.take_requests().parameters,
        ElementsAre(ParameterChange{"shadows on", 0}, ParameterChange{"explode", 1}, ParameterChange{"explode", 1}));
    screen.click("Info");
    screen.click("Parameters");
    EXPECT_THAT(screen.text(),
                AllOf(HasSubstr("enemies 100 0 to 100"), HasSubstr("pressed 2 times"), HasSubstr("seed 7")));
}

TEST_F(Activities, InfoTabHasTheProgramTheHostAndTheTags) {
    add_facts();
    game->builder().emit(encode_info({"game", 77, 1'700'000'000 * one_second}));
    inspect();
    screen.click("Info");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Program game\nProcess 77\nStarted 2023-11-14 22:13:20 UTC\n"),
                                     HasSubstr("Processor Z80"), HasSubstr("build 1234")));
}

TEST_F(Activities, SearchAndPagesReachEveryMessage) {
    game->add(Message{0, worker, VISOR_SEVERITY_ERROR, "Needle one"});
    game->add(Message{0, other, VISOR_SEVERITY_INFO, "needle two"});
    for (Time index = 0; index < 15'000; ++index) {
        game->add(Message{millisecond + index, main, VISOR_SEVERITY_INFO, "hay"});
    }
    inspect();
    open_tab("Messages");
    screen.click("Use all history");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("5,003 to 15,002 of 15,002"), Not(HasSubstr("eedle"))));
    screen.click("Older");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("1 to 5,002 of 15,002"), HasSubstr("error Needle one")));
    screen.click("Newer");
    screen.click("Search");
    screen.type("NEEDLE");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Needle one"), HasSubstr("needle two"), Not(HasSubstr("info hay"))));
    screen.click("Any severity");
    screen.click("warning and up");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Needle one"), Not(HasSubstr("needle two"))));
    screen.click("Any thread");
    screen.click(screen.find("worker 2", 1).centre());
    EXPECT_THAT(screen.text(), HasSubstr("No message matches."));
}

TEST_F(SmallScreen, EmptyTabsNameTheirMacros) {
    inspect();
    for (const auto& [tab, macro] : {std::pair("Locks", "VISOR_LOCKABLE"),
                                     {"Memory", "VISOR_ALLOC"},
                                     {"Jobs", "VISOR_FLOW_SUBMIT"},
                                     {"Jobs", "VISOR_SPAN_BEGIN"},
                                     {"Section", "VISOR_SECTION"}}) {
        screen.click(tab);
        EXPECT_THAT(screen.text(), HasSubstr(macro));
    }
    screen.tap(ImGuiKey_Escape);
    screen.click("Parameters");
    EXPECT_THAT(screen.text(), HasSubstr("VISOR_PARAMETER_INT"));
    screen.click("Info");
    EXPECT_THAT(screen.text(), HasSubstr("VISOR_TAG"));
}

TEST_F(Activities, TheGamesTextStaysText) {
    const std::string name = "%s%n##a\n\xFF";
    const auto expect_shown = [&](std::string_view prefixes) {
        for (const char prefix : prefixes) {
            EXPECT_THAT(screen.text(), HasSubstr(prefix + std::string(R"(%s%n##a\n\xff)")));
        }
    };
    const TrackId thread = game->track("T" + name);
    const SiteId pool = game->site("P" + name);
    use({at(1),
         at(6),
         at(12),
         1,
         game->site("L" + name),
         thread,
         {},
         worker,
         game->site("Z" + name),
         false,
         true,
         true});
    game->builder().add(Flow{at(1), at(2), at(9), 1, 0, game->site("J" + name), main, thread});
    game->builder().add(Span{at(1), at(9), 1, game->site("S" + name), main, main, ZoneState::whole, "X" + name});
    game->builder().add(Section{at(1), at(9), 1, ZoneState::whole, "C" + name, "N" + name});
    game->builder().add(Bookmark{at(1), "B" + name});
    game->add(Message{at(1), thread, VISOR_SEVERITY_INFO, "hello"});
    list<Pool>({{pool}});
    list<Parameter>({{"V" + name, Parameter::Kind::trigger}});
    list<Tag>({{"G" + name, "W" + name}});
    inspect();
    expect_shown("TLJSXCNB");
    for (const auto& [tab, prefixes] :
         {std::pair("Locks", "Z"), {"Memory", "P"}, {"Info", "GW"}, {"Parameters", "V"}}) {
        screen.click(tab);
        expect_shown(prefixes);
    }
    screen.click("Trigger");
    EXPECT_THAT(screen.overlay.take_requests().parameters, ElementsAre(ParameterChange{"V" + name, 1}));
}

TEST_F(Activities, EveryTabFitsAndIsReadable) {
    add_everything();
    game->publish();
    for (const Display display : {Display{1280, 720}, Display{1920, 1080}}) {
        for (const auto& [tab, wanted] : {std::pair("Locks", "main worker 1 streaming"),
                                          {"Memory", "streaming heap 2 400 B"},
                                          {"Jobs", "Mean queued Max queued"},
                                          {"Parameters", "explode Trigger"}}) {
            Screen sized(game, display);
            sized.picture_suffix = tab;
            sized.inspect();
            sized.click(tab);
            EXPECT_THAT(sized.text(),
                        ContainsRegex("CPU zones GPU zones .*Locks Memory Jobs Messages Parameters Info .*Help"));
            EXPECT_THAT(sized.text(), HasSubstr(wanted)) << display.width;
        }
    }
}

}  // namespace
}  // namespace visor::test
