// What the layer cannot do on a driver, it says once, and it goes on with the rest.
#include <nlohmann/json.hpp>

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
        const ScratchFolder data;
        std::filesystem::create_directories(data / "vulkan/explicit_layer.d");
        const nlohmann::json layer{{"name", "VK_LAYER_VISOR_faulty"},
                                   {"type", "GLOBAL"},
                                   {"library_path", built("tests/bin/libfaulty_layer.so")},
                                   {"api_version", "1.4.309"},
                                   {"implementation_version", "1"},
                                   {"description", ""}};
        write_file(data / "vulkan/explicit_layer.d/faulty.json",
                   nlohmann::json{{"file_format_version", "1.1.2"}, {"layer", layer}}.dump());
        start({built("tests/bin/layer_game"), "xcb", "30", "remake"}, {},
              {"FAULT=" + fault, "XDG_DATA_HOME=" + data.path().string(),
               "VK_INSTANCE_LAYERS=VK_LAYER_VISOR_faulty:VK_LAYER_KHRONOS_validation"});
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

}  // namespace
}  // namespace visor
