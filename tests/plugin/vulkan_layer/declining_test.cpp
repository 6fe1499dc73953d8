// What the layer cannot do on a driver, it says once, and it goes on with the rest.
#include "tests/plugin/vulkan_layer/faults.hpp"
#include "tests/plugin/vulkan_layer/on_desktop.hpp"

namespace visor {
namespace {

using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

class LayerOnFaultyDriver : public OnDesktop {
protected:
    // For 30 frames, on five swapchains in turn.
    SnapshotPtr play(const std::string& fault, const Words& problems) {
        start({built("tests/bin/layer_game"), "xcb", "30", "remake"}, {}, fault_variables(fault));
        SnapshotPtr capture = finish(problems);
        EXPECT_THAT(main_frames_of(*capture), SizeIs(29));
        return capture;
    }

    void expect_all_but_the_overlay(const std::string& fault, const std::string& reason) {
        const SnapshotPtr capture = play(fault, {"visor: the overlay is off, and recording goes on: " + reason});
        EXPECT_THAT(gpu_zones_named(*capture, "Submit"), SizeIs(60));
        EXPECT_THAT(zones_named(*capture, "Visor submit"), IsEmpty());
    }

    void expect_all_but_gpu_zones(const std::string& fault, const std::string& problem) {
        const SnapshotPtr capture = play(fault, {"visor: " + problem});
        EXPECT_THAT(gpu_zones_named(*capture, "Submit"), IsEmpty());
        EXPECT_THAT(zones_named(*capture, "Visor submit"), Not(IsEmpty()));
    }
};

TEST_F(LayerOnFaultyDriver, DrawsNothingOnAQueueWithoutGraphics) {
    expect_all_but_the_overlay("no-graphics", "the game presents from a queue that cannot draw");
}

TEST_F(LayerOnFaultyDriver, DrawsNothingWithoutAFramebuffer) {
    expect_all_but_the_overlay("vkCreateFramebuffer", "vkCreateFramebuffer failed");
}

TEST_F(LayerOnFaultyDriver, DrawsNothingWithoutAPipeline) {
    expect_all_but_the_overlay("vkCreateGraphicsPipelines", "vkCreateGraphicsPipelines failed");
}

TEST_F(LayerOnFaultyDriver, TimesNothingOnAQueueWithoutTimestamps) {
    expect_all_but_gpu_zones(
        "no-timestamps", "the queue \"Graphics queue 0.0\" of family 0 has no GPU zones: its family has no timestamps");
}

TEST_F(LayerOnFaultyDriver, TimesNothingWithoutAQueryPool) {
    expect_all_but_gpu_zones("vkCreateQueryPool", "no GPU zones: vkCreateQueryPool failed");
}

TEST_F(LayerOnFaultyDriver, TimesEverythingWithoutCalibrationOrHostReset) {
    EXPECT_THAT(gpu_zones_named(*play("no-extensions", {}), "Submit"), SizeIs(60));
}

TEST_F(LayerOnFaultyDriver, AHitchFromASlowCompilerIsExplainedAsOneOnEitherThread) {
    start({built("tests/bin/layer_game"), "xcb", "120", "compile"}, {"--overlay", "hidden"},
          fault_variables("slow-compiler"));
    finish();
    const std::string hitches = run({built("bin/visor"), "hitches", folder / "run.visor"}).out;
    EXPECT_THAT(hitches, testing::ContainsRegex("ms: Shader compilation \\+[0-9]+ ms, [^,\n]*\n"));
    EXPECT_THAT(hitches, testing::ContainsRegex("ms: Shader compilation \\+[0-9]+ ms, compiler, at the same time"));
}

}  // namespace
}  // namespace visor
