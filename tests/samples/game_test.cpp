// The sample as a game and as a program.
#include <gmock/gmock.h>

#include "tests/samples/sample_run.hpp"

namespace visor {
namespace {

using testing::HasSubstr;

// The arena is 32 units wide. Only the ship has a solid white middle.
bool ship_is_at(const Picture& picture, int units_right) {
    const int x = picture.width / 2 + units_right * picture.width / 32;
    return picture.crop({x - 2, picture.height / 2 - 2, 4, 4}).count_near({255, 255, 255}) == 16;
}

TEST(SampleGame, TheShipFliesWhereThePlayerSteers) {
    SampleRun run(Launch::directly, {"--paused"});
    const Picture start = run.wait_for_first_frame();
    EXPECT_TRUE(ship_is_at(start, 0));
    EXPECT_FALSE(ship_is_at(start, 15));

    run.desktop.key_down("d");
    run.desktop.press("p");
    EXPECT_TRUE(run.desktop.wait_for_picture([](const Picture& picture) { return ship_is_at(picture, 15); }));
    run.quit();
}

TEST(SampleGame, AKeySwitchesOffOneCategoryOfZones) {
    SampleRun run(Launch::directly, {"--paused"});
    const Picture start = run.wait_for_first_frame();
    run.desktop.press("c");
    run.desktop.press("p");
    ASSERT_TRUE(run.desktop.wait_for_picture([&](const Picture& picture) { return picture != start; }));

    const SnapshotPtr recording = run.quit();
    EXPECT_FALSE(zones_named(*recording, "Swarm").empty());
    EXPECT_TRUE(zones_named(*recording, "Steer drone").empty());
}

TEST(SampleGame, BuiltWithoutVisorItPlaysItsHitchesAndRecordsNothing) {
    const Desktop desktop(320, 180);
    const ScratchFolder folder;
    const Outcome outcome =
        run({built("tests/bin/sample_without_visor"), "--width", "320", "--height", "180", "--frames", "6", "--hitch",
             "lock,job,allocations,gpu", "--hitch-every", "1", "--hitch-length", "1"},
            desktop.variables({"VISOR_OUTPUT=" + folder / "run.visor"}));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(SampleGame, ABadFlagIsWrongUsage) {
    const Outcome outcome = run({built("bin/visor-sample"), "--frames", "0"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("--frames"));
}

TEST(SampleGame, WithoutADisplayItSaysSo) {
    const Outcome outcome = run({built("bin/visor-sample")}, {"DISPLAY=", "SDL_VIDEO_DRIVER=x11"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot open a window"));
}

}  // namespace
}  // namespace visor
