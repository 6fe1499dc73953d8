// Sections, bookmarks, parameters, facts and messages, and what holds for every tab.
#include "tests/overlay/views/activities.hpp"

namespace visor::test {
namespace {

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
            EXPECT_THAT(
                sized.text(),
                ContainsRegex(
                    "CPU zones GPU zones .*Locks Memory Jobs Messages Source Annotations Parameters Info .*Help"));
            EXPECT_THAT(sized.text(), HasSubstr(wanted)) << display.width;
        }
    }
}

TEST_F(Activities, TotalsAreSummedOverTheFramesInScope) {
    const SiteId think = game->site(Site{.name = "think", .file = "ai.gd", .line = 7});
    game->builder().add(FrameTotal{at(-8), think, 2, millisecond, 5 * millisecond});
    game->builder().add(FrameTotal{at(8), think, 3, 2 * millisecond, 4 * millisecond});
    inspect();
    open_tab("Totals");
    EXPECT_THAT(screen.text(), HasSubstr("think ai.gd:7 3 1 2.00 ms 4.00 ms 2.00 ms"));
    screen.click("Use all history");
    EXPECT_THAT(screen.text(), HasSubstr("think ai.gd:7 5 2 3.00 ms 9.00 ms 2.00 ms"));
}

}  // namespace
}  // namespace visor::test
