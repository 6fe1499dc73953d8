// Going from zone to zone with no mouse.
#include "tests/overlay/views/activities.hpp"

namespace visor::test {
namespace {

class ZonesByKey : public SmallScreen {
protected:
    std::string control(ImGuiKey key) {
        chord(ImGuiKey_LeftCtrl, key);
        return screen.text();
    }
    std::string alt(ImGuiKey key) {
        chord(ImGuiKey_LeftAlt, key);
        return screen.text();
    }
};

TEST_F(ZonesByKey, GoUpDownAndAlongATrack) {
    inspect();
    screen.tap(ImGuiKey_Enter);
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Game::update"), HasSubstr("Start 0.128 s on main")));
    EXPECT_THAT(control(ImGuiKey_UpArrow), AllOf(HasSubstr("Game::update"), HasSubstr("This zone has no parent")));
    EXPECT_THAT(control(ImGuiKey_DownArrow), AllOf(HasSubstr("World::step"), Not(HasSubstr("has no parent"))));
    EXPECT_THAT(control(ImGuiKey_UpArrow), HasSubstr("Game::update"));
    EXPECT_THAT(control(ImGuiKey_RightArrow), HasSubstr("Renderer::draw"));
    EXPECT_THAT(alt(ImGuiKey_LeftArrow), AllOf(HasSubstr("Renderer::draw"), HasSubstr("Start 0.118 s on main")));
    EXPECT_THAT(control(ImGuiKey_LeftArrow), HasSubstr("Start 0.112 s on main"));
    EXPECT_THAT(alt(ImGuiKey_RightArrow), HasSubstr("Start 0.128 s on main"));
}

TEST_F(ZonesByKey, StartFromTheZoneThatWasClickedLast) {
    inspect();
    screen.click("render");
    screen.click("update");
    EXPECT_THAT(control(ImGuiKey_DownArrow), HasSubstr("World::step"));
}

TEST_F(ZonesByKey, GoFromTrackToTrackAndThroughGpuZones) {
    screen.overlay.workspace().layout.hidden_rows = {"thread worker 1"};
    inspect();
    EXPECT_THAT(alt(ImGuiKey_DownArrow), HasSubstr("Game::update"));
    EXPECT_THAT(alt(ImGuiKey_UpArrow), HasSubstr("No track with zones above"));
    EXPECT_THAT(alt(ImGuiKey_DownArrow), AllOf(HasSubstr("Renderer::scene"), HasSubstr("Start 0.122 s on graphics")));
    EXPECT_THAT(control(ImGuiKey_DownArrow), HasSubstr("Renderer::shadows"));
    EXPECT_THAT(alt(ImGuiKey_RightArrow), AllOf(HasSubstr("Renderer::shadows"), HasSubstr("Start 0.138 s")));
    EXPECT_THAT(control(ImGuiKey_UpArrow), HasSubstr("Renderer::scene"));
    EXPECT_THAT(alt(ImGuiKey_DownArrow), HasSubstr("Start 0.145 s on worker 2"));
    EXPECT_THAT(alt(ImGuiKey_LeftArrow), AllOf(HasSubstr("Start 0.145 s on worker 1"), HasSubstr("\nworker 1 ")));
}

TEST_F(ZonesByKey, TheViewFollowsToATinyDeepZoneOnAFoldedTrackThatIsOutOfSight) {
    const SiteId shared = game->site("shared");
    game->zone(game->track("first"), shared, at(1), at(9));
    for (int thread = 0; thread < 40; ++thread) {
        game->zone(game->track("idle"), decode, 0, game->now);
    }
    const TrackId last = game->track("last");
    for (int depth = 0; depth < 60; ++depth) {
        game->begin(last, streaming, 0);
    }
    game->zone(last, shared, millisecond, millisecond + 300);
    inspect();
    screen.click("shared");
    for (int page = 0; page < 20 && screen.text().find("\nlast ") == std::string::npos; ++page) {
        screen.tap(ImGuiKey_PageDown);
    }
    screen.click("last");
    screen.move({5, 5});
    alt(ImGuiKey_LeftArrow);
    screen.tap(ImGuiKey_Enter);
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("shared 300 ns"), HasSubstr("Start 0.001 s on last")));
}

TEST_F(ZonesByKey, KeysThatComeFasterThanAnswersAllCount) {
    inspect();
    screen.overlay.press_key(ImGuiKey_LeftCtrl, true);
    for (int press = 0; press < 7; ++press) {
        screen.overlay.press_key(ImGuiKey_LeftArrow, true);
        screen.overlay.press_key(ImGuiKey_LeftArrow, false);
    }
    screen.settle();
    EXPECT_THAT(screen.text(), HasSubstr("Start 0.096 s on main"));
}

}  // namespace
}  // namespace visor::test
