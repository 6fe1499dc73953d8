// Bullet, and a host that loads Visor at run time.
#include <gmock/gmock.h>

#include "tests/engine_adapters/zone_outline.hpp"
#include "tests/plugin/vulkan_layer/layer_run.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/landmarks.hpp"

namespace visor {
namespace {

TEST(Bullet, ItsZonesNestWithinTheGames) {
    const ScratchFolder folder;
    const Outcome outcome = run({built("bin/visor-sample-bullet")}, {"VISOR_OUTPUT=" + folder / "run.visor"});
    ASSERT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    const SnapshotPtr capture = open_capture(folder / "run.visor");
    std::uint32_t depth = 0;
    for (const char* name :
         {"physics", "internalSingleStepSimulation", "performDiscreteCollisionDetection", "updateAabbs"}) {
        const std::vector<Zone> zones = zones_named(*capture, name);
        ASSERT_EQ(zones.size(), 120) << name;
        EXPECT_EQ(zones.back().depth, depth++) << name;
    }
    EXPECT_EQ(zone_outline(*capture).find('!'), std::string::npos);
}

TEST(LoadingHost, RecordsAndTakesTheLogWhereVisorIsPresent) {
    const ScratchFolder folder;
    const Outcome outcome = run({built("tests/bin/loading_host")},
                                {"VISOR_OUTPUT=" + folder / "run.visor", "LD_LIBRARY_PATH=" + built("lib")});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, testing::MatchesRegex("present\nengine: visor_start[^\n]*\n"));
    EXPECT_THAT(outcome.err, testing::MatchesRegex("visor: visor_start[^\n]*\n"));
    const SnapshotPtr capture = open_capture(folder / "run.visor");
    EXPECT_EQ(zone_outline(*capture), "loaded zone");
    EXPECT_EQ(find_landmarks(*capture).bookmarks.at(0).text, "found by name");
}

TEST(LoadingHost, RunsWhereVisorIsAbsent) {
    const ScratchFolder folder;
    for (const std::string& path : {folder / "libvisor.so.1", std::string("libm.so.6")}) {
        const Outcome outcome = run({built("tests/bin/loading_host"), path});
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.out + outcome.err, "absent\n");
    }
}

}  // namespace
}  // namespace visor
