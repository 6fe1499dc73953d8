// Other people's programs, each run with and without the layer.
#include <csignal>
#include <set>

#include "tests/plugin/vulkan_layer/on_desktop.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/statistics.hpp"

namespace visor {
namespace {

using testing::Contains;
using testing::IsEmpty;
using testing::StartsWith;

class RealProgram : public OnDesktop {
protected:
    // Without handles and addresses, which differ from run to run.
    static std::set<std::string> kinds_of_finding(const Outcome& outcome) {
        std::set<std::string> kinds;
        for (const std::string& finding : validation_findings(outcome.out + outcome.err)) {
            EXPECT_THAT(finding, testing::HasSubstr("Validation "));
            kinds.insert(finding.substr(0, finding.find(']')));
        }
        return kinds;
    }

    // Until the screen has shown three pictures, and `is_enough`. A program may make its window more than once.
    Outcome play_a_while(const std::function<bool()>& is_enough) {
        std::set<std::vector<std::uint32_t>> seen;
        EXPECT_TRUE(desktop.wait_for_picture([&](const Picture& picture) {
            seen.insert(picture.pixels);
            return seen.size() >= 3;
        }));
        EXPECT_TRUE(wait_until(is_enough));
        game->signal(SIGKILL);
        return game->wait();
    }

    // Returns the names of the GPU zones. `bare` is what makes it run on Vulkan without `flags`.
    Words compare_runs(const Words& command, const Words& flags, const Words& variables, const Words& bare = {}) {
        Words unbuffered{"stdbuf", "-oL"};
        unbuffered.insert(unbuffered.end(), command.begin(), command.end());
        Words bare_variables = bare;
        bare_variables.insert(bare_variables.end(), variables.begin(), variables.end());
        game.emplace(unbuffered, desktop.variables(bare_variables));
        const std::set<std::string> known = kinds_of_finding(play_a_while([] { return true; }));

        start(unbuffered, flags, variables);
        SnapshotPtr capture;
        const Outcome outcome = play_a_while([&] {
            capture = open_capture(folder / "run.visor");
            return main_frames_of(*capture).size() > 30 && !gpu_zones_named(*capture, "Visor overlay").empty();
        });
        EXPECT_THAT(kinds_of_finding(outcome), testing::IsSubsetOf(known)) << outcome.out.substr(0, 4000);
        EXPECT_THAT(visor_lines(outcome.err), IsEmpty());
        Words names;
        for (const SiteStatistics& row : gpu_zone_statistics(*capture, capture->range)) {
            if (row.summary.count > 20 && row.summary.total > 0) names.push_back(capture->site(row.site).name);
        }
        return names;
    }
};

TEST_F(RealProgram, VkcubeHasItsPassInEachFrame) {
    EXPECT_THAT(compare_runs({"vkcube"}, {}, {}),
                testing::IsSupersetOf({"Submit", "Command buffer", "Pass to swapchain"}));
}

TEST_F(RealProgram, Direct3d12GearsHaveTheirPassesThroughVkd3d) {
    EXPECT_THAT(compare_runs({"vkd3d-gears"}, {}, {}), Contains(StartsWith("Pass ")));
}

TEST_F(RealProgram, AnOpenGlGameHasItsPassesThroughZink) {
    // Zink takes software Vulkan only when it is told to.
    const Words variables{"LIBGL_ALWAYS_SOFTWARE=1", "HOME=" + folder.path().string(),
                          "XDG_DATA_HOME=" + folder.path().string(), "ALSOFT_DRIVERS=null",
                          "DBUS_SESSION_BUS_ADDRESS=unix:path=" + folder / "no-bus"};
    EXPECT_THAT(compare_runs({"/usr/games/mrrescue"}, {"--gl"}, variables,
                             {"MESA_LOADER_DRIVER_OVERRIDE=zink", "GALLIUM_DRIVER=zink"}),
                Contains(StartsWith("Pass ")));
}

TEST_F(RealProgram, SdlGpuDebugGroupsAreZonesAroundTheirPass) {
    start({built("tests/bin/sdl_gpu_game"), "30"});
    const SnapshotPtr capture = finish();
    std::uint32_t depth = 1;
    for (const char* name : {"Frame", "Sky", "Pass in Sky"}) {
        const std::vector<GpuZone> zones = gpu_zones_named(*capture, name);
        ASSERT_THAT(zones, testing::SizeIs(30)) << name;
        EXPECT_EQ(zones.back().depth, ++depth);
    }
}

TEST_F(RealProgram, GamesThatALauncherStartsInTurnOrAtOnceKeepTheirOwnOutput) {
    write_file(folder / "run.visor", "an earlier run");
    start({"sh", "-c", "cd / && vkcube --c 5 && { vkcube --c 10 & vkcube --c 15; wait; }"});
    EXPECT_THAT(main_frames_of(*finish()), testing::SizeIs(4));
    std::multiset<std::size_t> frames;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
        if (testing::Value(entry.path().filename().string(), testing::MatchesRegex("run\\.[0-9]+\\.visor")))
            frames.insert(main_frames_of(*open_capture(entry.path())).size());
    }
    EXPECT_THAT(frames, testing::ElementsAre(9, 14));
}

}  // namespace
}  // namespace visor
