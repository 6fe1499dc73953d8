#include <gmock/gmock.h>

#include <csignal>

#include "tests/plugin/vulkan_layer/layer_run.hpp"
#include "tests/support/desktop/validation.hpp"
#include "tests/support/open_capture.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::SizeIs;

Words headless_game() {
    return {built("tests/bin/layer_game_headless"), "headless", "5", "no-window"};
}

TEST(VisorRun, EndsAsTheGameDoes) {
    EXPECT_EQ(run(visor_run({}, {"true"})).status, 0);
    EXPECT_EQ(run(visor_run({}, {"sh", "-c", "exit 37"})).status, 37);
    EXPECT_EQ(run(visor_run({}, {"sh", "-c", "kill -TERM $$"})).status, 128 + SIGTERM);
}

TEST(VisorRun, PassesTheGamesArgumentsAsTheyAre) {
    const Outcome outcome = run(visor_run({}, {"printf", "<%s>", "--help", "", "a b", "[1,2]", "stats", "--", "-o"}));
    EXPECT_EQ(outcome.out, "<--help><><a b><[1,2]><stats><--><-o>");
}

TEST(VisorRun, ShowsTheHudUnlessAVariableOrAFlagSaysOtherwise) {
    const Words game{"printenv", "VISOR_OVERLAY"};
    EXPECT_EQ(run(visor_run({}, game)).out, "hud\n");
    EXPECT_EQ(run(visor_run({}, game), {"VISOR_OVERLAY=hidden"}).out, "hidden\n");
    EXPECT_EQ(run(visor_run({"--overlay", "timeline"}, game), {"VISOR_OVERLAY=hidden"}).out, "timeline\n");
}

TEST(VisorRun, SetsTheVariablesOfHitchesCrashesAndTheCollector) {
    const Words flags{"--hitch-ms",      "33.5", "--watchdog-ms",        "5000", "--hitch-disk-mb",  "64",
                      "--crash-capture", "0",    "--collector-priority", "-5",   "--collector-core", "1"};
    const Words game{"printenv",
                     "VISOR_HITCH_MS",
                     "VISOR_WATCHDOG_MS",
                     "VISOR_HITCH_DISK_MB",
                     "VISOR_CRASH_CAPTURE",
                     "VISOR_COLLECTOR_PRIORITY",
                     "VISOR_COLLECTOR_CORE"};
    EXPECT_EQ(run(visor_run(flags, game)).out, "33.5\n5000\n64\n0\n-5\n1\n");
}

TEST(VisorRun, NamesWrongUsageAndStartsNothing) {
    const Words game{"echo", "started"};
    const std::vector<std::pair<Words, std::string>> cases{
        {{built("bin/visor"), "run"}, "GAME"},
        {visor_run({}, {}), "GAME"},
        {visor_run({"--overlay", "big"}, game), "hidden, hud or timeline"},
        {visor_run({"--history-mb", "-1"}, game), "from 4 to 65536"},
        {visor_run({"--frame-budget-ms", "nan"}, game), "--frame-budget-ms"},
        {visor_run({"--hitch-ms", "-5"}, game), "from 0 to 3600000"},
        {visor_run({"--crash-capture", "yes"}, game), "from 0 to 1"},
        {visor_run({"--collector-priority", "20"}, game), "from -20 to 19"},
        {visor_run({"--colour"}, game), "--colour"},
    };
    for (const auto& [command, cause] : cases) {
        const Outcome outcome = run(command);
        EXPECT_EQ(outcome.status, 2) << cause;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
        EXPECT_EQ(outcome.out, "");
    }
}

TEST(VisorRun, NamesAGameOrAnOutputThatItCannotUse) {
    const ScratchFolder folder;
    const std::string missing = folder / "missing/file";
    for (const Words& command : {visor_run({}, {missing}), visor_run({"-o", missing}, {"echo", "started"})}) {
        const Outcome outcome = run(command);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr(missing));
        EXPECT_EQ(outcome.out, "");
    }
}

TEST(VisorRun, FindsItsLayerInATreeThatWasMoved) {
    const ScratchFolder folder;
    const fs::path tree = folder.path() / "moved tree";
    fs::create_directories(tree / "bin");
    fs::copy(built("bin/visor"), tree / "bin");
    Words command = visor_run({"-o", folder / "run.visor"}, headless_game());
    command.front() = tree / "bin/visor";
    const Outcome alone = run(command, lavapipe_variables());
    EXPECT_EQ(alone.status, 1);
    EXPECT_THAT(alone.err, HasSubstr("the Vulkan layer is missing"));

    for (const char* part : {"lib", "share"}) {
        fs::copy(built(part), tree / part, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    }
    ASSERT_EQ(run(command, lavapipe_variables()).status, 0);
    EXPECT_THAT(gpu_zones_named(*open_capture(folder / "run.visor"), "Submit"), SizeIs(10));
}

TEST(VisorRun, LeavesTheOutputToTheGameWhenALauncherOnlyAsksAboutTheGpu) {
    const ScratchFolder folder;
    Words launcher{"sh", "-c", "vulkaninfo --summary && \"$@\"", "sh"};
    std::ranges::copy(headless_game(), std::back_inserter(launcher));
    Words variables = lavapipe_variables();
    variables.insert(variables.end(), {"DISPLAY=", "WAYLAND_DISPLAY="});
    const Outcome outcome = run(visor_run({"-o", folder / "run.visor"}, launcher), variables);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("VK_LAYER_VISOR_profiler"));
    EXPECT_EQ(open_capture(folder / "run.visor")->info.program, "layer_game_headless");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace visor
