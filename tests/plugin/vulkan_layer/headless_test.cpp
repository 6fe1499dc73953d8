// The layer with no display, on whichever driver the machine has, a real GPU for choice.
// VISOR_TEST_NO_VALIDATION=1 leaves the validation layer out, for a machine that does not have it.
#include <gmock/gmock.h>

#include <iostream>

#include "tests/plugin/vulkan_layer/layer_run.hpp"
#include "tests/support/desktop/validation.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr std::size_t frames = 60;
constexpr std::size_t zones_per_submit = 2;  // of its three batches, one is empty

class HeadlessLayer : public testing::TestWithParam<Words> {
protected:
    void play(Words words) {
        const bool validated = std::getenv("VISOR_TEST_NO_VALIDATION") == nullptr;
        words.insert(words.begin(), {built("tests/bin/layer_game_headless"), "headless", std::to_string(frames)});
        outcome = run(visor_run({"-o", folder / "run.visor"}, words), validated ? validation_variables() : Words{});
        ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
        if (validated) {
            EXPECT_THAT(validation_findings(outcome.out + outcome.err), IsEmpty());
        }
        capture = open_capture(folder / "run.visor");
        EXPECT_FALSE(capture->truncated);
    }

    // What the game printed after this word.
    std::string reported(const std::string& word) const {
        const std::size_t start = ("\n" + outcome.out).find("\n" + word + " ") + word.size() + 1;
        return outcome.out.substr(start, outcome.out.find('\n', start) - start);
    }

    ScratchFolder folder;
    Outcome outcome;
    SnapshotPtr capture;
};

TEST_P(HeadlessLayer, TimesEachBatchOnItsQueueBetweenItsSubmitAndItsFence) {
    Words words = GetParam();
    words.emplace_back("no-window");
    ASSERT_NO_FATAL_FAILURE(play(words));
    EXPECT_THAT(visor_lines(outcome.err), IsEmpty());

    // The game takes its queues in turn, and waits for a submit two frames later.
    const std::size_t queues = std::stoul(reported("queues"));
    const std::vector<Zone> waits = zones_named(*capture, "vkWaitForFences");
    const auto wait_before = [&](std::size_t frame, std::size_t queue) { return waits.at(frame * queues + queue); };
    ASSERT_THAT(capture->gpu_contexts, SizeIs(queues));
    std::size_t queue = 0;
    for (const auto& [id, context] : capture->gpu_contexts) {
        EXPECT_THAT(context.info.name, testing::MatchesRegex("(Graphics|Compute) queue [0-9]+\\.0"));
        std::vector<GpuZone> zones = gpu_zones_in(*capture, id, capture->range);
        std::erase_if(zones, [&](const GpuZone& zone) { return capture->site(zone.site).name != "Submit"; });
        ASSERT_THAT(zones, SizeIs(frames * zones_per_submit)) << context.info.name;
        Time filling = 0;
        for (std::size_t frame = 0; frame + 2 < frames; ++frame) {
            const GpuZone& fill = zones[frame * zones_per_submit];
            const GpuZone& last = zones[frame * zones_per_submit + 1];
            filling += fill.end - fill.start;
            EXPECT_GT(fill.end, fill.start);
            EXPECT_LE(fill.end, last.start);
            EXPECT_GE(fill.start, fill.submitted_at);
            EXPECT_LE(last.end, wait_before(frame + 2, queue).end + context.info.accuracy_ns + 1'000'000);
        }
        std::cout << reported("device") << ", " << context.info.name << ": a fill takes " << filling / (frames - 2)
                  << " ns; positions are within " << context.info.accuracy_ns << " ns\n";
        ++queue;
    }
}

INSTANTIATE_TEST_SUITE_P(, HeadlessLayer,
                         testing::Values(Words{"submit"}, Words{"submit2"}, Words{"no-host-reset"},
                                         Words{"no-cleanup"}),
                         [](const testing::TestParamInfo<Words>& each) {
                             std::string name = each.param.front();
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

TEST_F(HeadlessLayer, HasFramesAndAnOverlayExactlyIfTheDriverCanPresent) {
    ASSERT_NO_FATAL_FAILURE(play({"remake"}));
    const bool presents = reported("windows") == "1";
    std::cout << reported("device") << (presents ? " has" : " lacks") << " headless surfaces\n";
    EXPECT_THAT(main_frames_of(*capture), SizeIs(presents ? frames - 1 : 0));
    EXPECT_EQ(gpu_zones_named(*capture, "Visor overlay").empty(), !presents);
    EXPECT_THAT(gpu_zones_named(*capture, "Submit"),
                SizeIs(frames * zones_per_submit * std::stoul(reported("queues"))));
    EXPECT_THAT(visor_lines(outcome.err), SizeIs(presents ? 1 : 0));
    EXPECT_THAT(visor_lines(outcome.err), Each(HasSubstr("no hotkeys")));
}

}  // namespace
}  // namespace visor
