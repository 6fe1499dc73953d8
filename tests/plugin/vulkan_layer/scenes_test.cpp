// The zones inside a batch, with no display. VISOR_TEST_NO_VALIDATION=1 leaves the validation layer out.
#include <gmock/gmock.h>

#include <iostream>
#include <sstream>

#include "tests/plugin/vulkan_layer/faults.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/gpu_schedule.hpp"
#include "worker/queries/plots.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

class Scene : public testing::TestWithParam<bool> {
protected:
    Outcome run_scene(Words command, Words variables) const {
        if (!GetParam()) command.emplace_back("no-host-reset");
        if (std::getenv("VISOR_TEST_NO_VALIDATION") != nullptr) variables.emplace_back("VISOR_TEST_NO_VALIDATION=1");
        Outcome ended = run(command, variables);
        EXPECT_EQ(ended.status, 0) << ended.err;
        EXPECT_THAT(ended.out, Not(HasSubstr("finding")));
        return ended;
    }
    Outcome play_bare(const std::string& scene, const Words& variables) const {
        return run_scene({program, scene}, variables);
    }

    void play(const std::string& scene, Words flags = {}, const Words& variables = {}) {
        flags.insert(flags.end(), {"-o", folder / "run.visor"});
        outcome = run_scene(visor_run(flags, {program, scene}), variables);
        capture = open_capture(folder / "run.visor");
    }

    std::vector<GpuZone> all_zones() const {
        return records_in<GpuZone>(*capture, {BlockType::gpu_zones, raw(capture->gpu_contexts.begin()->first)},
                                   capture->range);
    }

    // One text for each submit after the one that sets up. A line has a zone's depth and name, and then its draws,
    // dispatches, transfers and barriers.
    Words outlines() const {
        Words texts;
        for (const GpuZone& zone : all_zones()) {
            const std::string& name = capture->site(zone.site).name;
            if (name == "Submit") texts.emplace_back("\n");
            const GpuWork& work = zone.work;
            std::ostringstream line;
            line << std::string(zone.depth, ' ') << name << ' ' << work.draws << work.dispatches << work.transfers
                 << work.barriers << '\n';
            texts.back() += line.str();
        }
        texts.erase(texts.begin());
        return texts;
    }

    void expect_no_complaint() const {
        EXPECT_THAT(visor_lines(outcome.err), IsEmpty());
        EXPECT_EQ(dropped_events(*capture), 0U);
    }

    const std::string program = built("tests/bin/layer_scenes");
    ScratchFolder folder;
    Outcome outcome;
    SnapshotPtr capture;
};

INSTANTIATE_TEST_SUITE_P(HostReset, Scene, testing::Bool());

TEST_P(Scene, ZonesNestWithTheGamesNamesAndTheirCountsAtEachRun) {
    play("frame");
    expect_no_complaint();
    EXPECT_EQ(outlines(), Words(10, R"(
Submit 8214
 World 8202
  Shadows 3000
   Shadow map 3000
  Particles 0201
  Pass to Scene colour 5000
   Opaque 4000
 Command buffer 0012
  Copy image to buffer 0011
)"));
    const Outcome stats = run({built("bin/visor"), "stats", "--json", folder / "run.visor"});
    const nlohmann::json zones = nlohmann::json::parse(stats.out)["gpu_zones"];
    const auto world = std::ranges::find_if(zones, [](const auto& zone) { return zone["name"] == "World"; });
    ASSERT_NE(world, zones.end());
    EXPECT_EQ((*world)["draws"], 80);
    EXPECT_EQ((*world)["dispatches"], 20);
    EXPECT_EQ((*world)["barriers"], 20);
}

TEST_P(Scene, EachDrawIsAZoneWhenThatIsSwitchedOn) {
    play("frame", {"--time-draws"});
    expect_no_complaint();
    EXPECT_THAT(outlines().at(0),
                HasSubstr("Shadow map 3000\n    Depth only 1000\n    Depth only 1000\n    Depth only 1000\n"));
    EXPECT_THAT(gpu_zones_named(*capture, "Draw"), SizeIs(10));
    EXPECT_THAT(gpu_zones_named(*capture, "Draw in Opaque"), SizeIs(10 * 4));
}

TEST_P(Scene, PixelsBarriersAndWaitsAreAsWithoutTheLayer) {
    const Words counted = fault_variables("count", false);
    play("frame", {"--time-draws"}, counted);
    EXPECT_THAT(outcome.out, testing::ContainsRegex("checksum [0-9]+\n.*barriers 6 waits 11\n"));
    EXPECT_EQ(outcome.out, play_bare("frame", counted).out);
}

TEST_P(Scene, SecondaryBuffersAreTimedWhereVulkanAllowsAndAlwaysCounted) {
    play("secondaries");
    expect_no_complaint();
    EXPECT_EQ(outlines(), Words(2, R"(
Submit 4012
 Command buffer 4012
  Pass 256x256, 1 colour 4000
   Trees 2000
  Copy image to buffer 0010
)"));
}

TEST_P(Scene, ASuspendedPassIsOneZoneWithNothingBetweenItsParts) {
    play("suspended", {}, fault_variables("count", false));
    expect_no_complaint();
    EXPECT_THAT(outcome.out, HasSubstr("misplaced 0"));
    EXPECT_THAT(outlines(), ElementsAre("\nSubmit 3000\n Across 3000\n  Pass in Across 3000\n"));
}

TEST_P(Scene, LabelsAreTimedInAPassOfTwoViewsButNotOfFour) {
    play("multiview");
    expect_no_complaint();
    EXPECT_THAT(outlines(), ElementsAre(R"(
Submit 0002
 Command buffer 0002
  Pass 256x256, 1 colour 0000
   First 0000
   Second 0000
  Pass 256x256, 1 colour 0000
)"));
}

TEST_P(Scene, ABufferThatRunsTwiceInABatchLosesOnlyThoseZones) {
    play("twice");
    const std::string alone = "\nSubmit 1001\n Again 1001\n  Pass 256x256, 1 colour 1000\n";
    EXPECT_THAT(outlines(), ElementsAre(alone, "\nSubmit 2002\n", alone));
    EXPECT_EQ(dropped_events(*capture), 4U);
    EXPECT_THAT(visor_lines(outcome.err), ElementsAre(HasSubstr("runs twice in one submit")));
}

TEST_P(Scene, SubmitsAreTimedWhileQueriesAreShortAndBuffersOfFourThreadsAfterwards) {
    play("crowded");
    EXPECT_THAT(outlines(),
                ElementsAre("\nSubmit 1001\n", testing::ContainsRegex("Thread 3.*Thread 2.*Thread 1.*Thread 0")));
    EXPECT_EQ(dropped_events(*capture), 2U);
    EXPECT_THAT(visor_lines(outcome.err), ElementsAre(HasSubstr("over 30,000 GPU zones")));
}

TEST_P(Scene, AWaitIsLinkedToTheBatchThatSignalledIt) {
    play("semaphores");
    expect_no_complaint();
    const std::vector<GpuZone> batches = gpu_zones_named(*capture, "Submit");
    const std::vector<GpuLink> links = semaphore_links(*capture, capture->gpu_contexts.begin()->first, capture->range);
    ASSERT_THAT(batches, SizeIs(4));
    ASSERT_THAT(links, SizeIs(2));
    for (std::size_t index = 0; index < links.size(); ++index) {
        EXPECT_LE(std::abs(links[index].start - batches[1].end), 20);
        EXPECT_LE(std::abs(links[index].end - batches[2 + index].start), 20);
    }
    EXPECT_EQ(links[0].semaphore, SiteId::none);
    EXPECT_EQ(capture->site(links[1].semaphore).name, "Uploads");
}

TEST_P(Scene, CompilationAndAllocationsAreZonesAndHeapsArePlots) {
    play("frame");
    std::map<std::string, int> calls;
    for (const Zone& zone : zones_named(*capture, "Shader compilation")) {
        ++calls[capture->site(zone.site).function];
    }
    EXPECT_EQ(calls,
              (std::map<std::string, int>{
                  {"vkCreateComputePipelines", 1}, {"vkCreateGraphicsPipelines", 2}, {"vkCreateShaderModule", 5}}));
    EXPECT_THAT(zones_named(*capture, "vkFreeMemory"), SizeIs(2));
    double most = 0;
    for (const SiteId plot : plots(*capture)) {
        if (capture->site(plot).name.starts_with("CPU load")) continue;  // a slow run has these too
        EXPECT_THAT(capture->site(plot).name, testing::MatchesRegex("(GPU|Host) heap [0-9]+"));
        EXPECT_EQ(capture->site(plot).unit, Unit::bytes);
        const PlotCurve curve = plot_curve(*capture, plot, capture->range, 1);
        EXPECT_EQ(curve.samples.back().last, 0);
        most += curve.max;
    }
    // An image of 1 MB and a buffer of a quarter of that, allocated before the recording began.
    EXPECT_GE(most, 1.25 * (1 << 20));
    EXPECT_LT(most, 1.5 * (1 << 20));
}

TEST_P(Scene, EachVersionOfVulkanIsTimedOnItsOwnDevice) {
    play("versions");
    expect_no_complaint();
    EXPECT_THAT(capture->gpu_contexts, SizeIs(5));
    for (const char* version : {"1.0", "1.1", "1.2", "1.3", "1.4"}) {
        EXPECT_THAT(gpu_zones_named(*capture, version), SizeIs(1)) << version;
    }
    EXPECT_THAT(gpu_zones_named(*capture, "Pass 256x256, 1 colour"), SizeIs(5));
}

using SceneOnce = Scene;
INSTANTIATE_TEST_SUITE_P(HostReset, SceneOnce, testing::Values(true));

TEST_P(SceneOnce, ADeviceThatIsLost300TimesKeepsItsHistoryAndCountsWhatWasInFlight) {
    Words variables = fault_variables("", false);
    variables.emplace_back("VISOR_TEST_NO_VALIDATION=1");
    play("lost", {}, variables);
    EXPECT_THAT(capture->gpu_contexts, SizeIs(300));
    EXPECT_THAT(gpu_zones_named(*capture, "Command buffer"), SizeIs(300));
    EXPECT_EQ(dropped_events(*capture), 600U);
}

// The two loads take turns and the median counts, since other programs share the processor with software Vulkan.
TEST_P(SceneOnce, FourTimesTheWorkTakesFourTimesAsLongAndAgreesWithTheFence) {
    play("scale", {}, {"VISOR_TEST_NO_VALIDATION=1"});
    const std::vector<GpuZone> passes = gpu_zones_named(*capture, "Pass 256x256, 1 colour");
    const std::vector<GpuZone> batches = gpu_zones_named(*capture, "Submit");
    std::vector<double> ratios;
    std::vector<double> shares;
    std::istringstream printed(outcome.out);
    std::string word;
    for (std::size_t left = 30; left > 0; left -= 2) {
        const auto length = [](const GpuZone& zone) { return static_cast<double>(zone.end - zone.start); };
        double to_fence = 0;
        ASSERT_TRUE(printed >> word >> to_fence);
        ratios.push_back(length(passes.at(passes.size() - left + 1)) / length(passes.at(passes.size() - left)));
        shares.push_back(length(batches.at(batches.size() - left + 1)) / to_fence);
    }
    std::ranges::sort(ratios);
    std::ranges::sort(shares);
    std::cout << "four times the work: " << ratios[7] << "; of the time to the fence: " << shares[7] << '\n';
    EXPECT_THAT(ratios, Contains(testing::DoubleNear(4, 0.4)));
    EXPECT_NEAR(ratios[7], 4, 1.2);
    EXPECT_GT(shares[7], 0.95);
    EXPECT_LE(shares.back(), 1.001);
}

}  // namespace
}  // namespace visor
