#include "overlay/renderers/vulkan_renderer.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <imgui_internal.h>

#include <array>
#include <cmath>
#include <cstring>

#include "client/vulkan/device.hpp"
#include "tests/overlay/renderers/drawing.hpp"
#include "tests/overlay/renderers/driver_spy.hpp"
#include "tests/overlay/renderers/offscreen_swapchain.hpp"
#include "tests/overlay/renderers/shown_light.hpp"

namespace visor::test {
namespace {

using Shot = OffscreenSwapchain::Shot;

constexpr Pixel background{51, 102, 153};

ImU32 opaque(Pixel color) {
    return IM_COL32(color.red, color.green, color.blue, 255);
}

RenderTarget target_of(const OffscreenSwapchain& swapchain) {
    const OffscreenSwapchain::Options& options = swapchain.options();
    return {.format = options.format,
            .samples = options.samples,
            .render_pass = swapchain.render_pass(),
            .depth_format = options.depth_stencil,
            .stencil_format = options.depth_stencil,
            .frames_in_flight = options.images};
}

class Renderer : public testing::Test {
protected:
    Renderer() {
        VisorVulkanSettings settings = gpu.visor_settings();
        settings.get_device_proc_addr = spying_device_proc_addr;
        const VulkanDevice loaded = load_vulkan_device(settings, nullptr);
        device = {loaded.handle, loaded.table, loaded.memory};
    }

    void TearDown() override {
        gpu.close();
        EXPECT_THAT(gpu.messages(), testing::IsEmpty());
        EXPECT_EQ(driver_spy().allocations, 0);
        EXPECT_EQ(driver_spy().pipelines, 0);
        EXPECT_EQ(driver_spy().waits, 0);
        EXPECT_EQ(failed_imgui_assertions(), 0);
    }

    void draw(VulkanRenderer& renderer, OffscreenSwapchain& swapchain, const OffscreenSwapchain::Check& check) {
        swapchain.frame([&](VkCommandBuffer commands) { EXPECT_TRUE(renderer.draw(commands, drawing.data())); }, check);
    }

    Picture picture(VulkanRenderer& renderer, OffscreenSwapchain& swapchain) {
        Picture result;
        draw(renderer, swapchain, [&](const Shot& shot) { result = shot.picture(); });
        swapchain.finish();
        return result;
    }

    HeadlessDevice gpu{{.calibrated_timestamps = false}};
    RenderDevice device;
    Drawing drawing;
};

TEST_F(Renderer, FillsClipsAndBlendsInEveryKindOfPass) {
    for (const bool dynamic : {false, true}) {
        for (const bool plain : {true, false}) {
            SCOPED_TRACE(testing::Message() << "dynamic " << dynamic << ", plain " << plain);
            OffscreenSwapchain swapchain(gpu,
                                         {.dynamic_rendering = dynamic,
                                          .samples = plain ? VK_SAMPLE_COUNT_1_BIT : VK_SAMPLE_COUNT_4_BIT,
                                          .depth_stencil = plain ? VK_FORMAT_UNDEFINED : VK_FORMAT_D32_SFLOAT_S8_UINT});
            VulkanRenderer renderer(device, target_of(swapchain));
            drawing.begin(64, 64);
            Drawing::fill(drawing.back, {4, 2}, {10, 20}, IM_COL32(255, 0, 0, 255));
            Drawing::fill(drawing.back, {20, 2}, {10, 10}, IM_COL32(255, 255, 255, 128));
            drawing.front.PushClipRect({-50, 60}, {5, 900});
            Drawing::fill(drawing.front, {0, 0}, {64, 64}, IM_COL32(0, 255, 0, 255));
            drawing.front.PushClipRect({70, 70}, {80, 80});
            Drawing::fill(drawing.front, {0, 0}, {64, 64}, IM_COL32_BLACK);

            const Picture drawn = picture(renderer, swapchain);
            EXPECT_EQ(drawn.crop({4, 2, 10, 20}).count_near({255, 0, 0}, 0), 200);
            EXPECT_EQ(drawn.crop({20, 2, 10, 10}).count_near({153, 179, 204}, 1), 100);
            EXPECT_EQ(drawn.crop({0, 60, 5, 4}).count_near({0, 255, 0}, 0), 20);
            // With several samples, Mesa 22.3 lets half of the row above a scissor through.
            const int leaked = plain ? 0 : drawn.crop({0, 59, 5, 1}).count_near({26, 179, 77});
            EXPECT_EQ(drawn.count_near(background, 0), 64 * 64 - 320 - leaked);
        }
    }
}

struct Screen {
    VkFormat format;
    VkColorSpaceKHR color_space;
};

constexpr Screen screens[] = {
    {VK_FORMAT_R8G8B8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_R8G8B8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_R16G16B16A16_SFLOAT, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_COLOR_SPACE_HDR10_ST2084_EXT},
    {VK_FORMAT_R16G16B16A16_SFLOAT, VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT},
};

Rgb stored_values(const Shot& shot, VkFormat format, int texel) {
    const int bits = format == VK_FORMAT_R16G16B16A16_SFLOAT        ? 16
                     : format == VK_FORMAT_A2B10G10R10_UNORM_PACK32 ? 10
                                                                    : 8;
    return values_of_texel(shot.texels, bits, texel);
}

Transfer transfer_of(VkColorSpaceKHR space) {
    if (space == VK_COLOR_SPACE_HDR10_ST2084_EXT) return Transfer::pq;
    return space == VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT ? Transfer::linear : Transfer::srgb;
}

TEST_F(Renderer, ShowsTheSameColoursInEveryColourSpace) {
    const std::vector<Pixel> swatches{{255, 255, 255}, {0, 0, 0},   {128, 128, 128}, {24, 26, 32},
                                      {255, 0, 0},     {0, 255, 0}, {0, 0, 255},     {230, 159, 40}};
    const int count = static_cast<int>(swatches.size());
    for (const Screen screen : screens) {
        SCOPED_TRACE(testing::Message() << "format " << screen.format << ", colour space " << screen.color_space);
        OffscreenSwapchain swapchain(gpu, {.extent = {16, 2}, .format = screen.format});
        RenderTarget target = target_of(swapchain);
        target.color_space = screen.color_space;
        target.white_nits = 300;
        VulkanRenderer renderer(device, target);
        drawing.begin(16, 2);
        for (int x = 0; x < count; ++x) {
            Drawing::fill(drawing.back, {static_cast<float>(x), 0}, {1, 1}, opaque(swatches[x]));
        }
        Rgb untouched{};
        swapchain.frame([](VkCommandBuffer) {},
                        [&](const Shot& shot) { untouched = stored_values(shot, screen.format, 0); });
        draw(renderer, swapchain, [&](const Shot& shot) {
            for (int x = 0; x < count; ++x) {
                const Rgb light =
                    shown_light(stored_values(shot, screen.format, x), transfer_of(screen.color_space), 300);
                const std::array meant{swatches[x].red, swatches[x].green, swatches[x].blue};
                // A step of 10-bit PQ is 1% of the light, and the brightest channel leaks into the others.
                const double tolerance = 0.0005 + 0.015 * std::ranges::max(light);
                for (int channel = 0; channel < 3; ++channel) {
                    EXPECT_NEAR(light[channel], light_of_srgb(meant[channel] / 255.), tolerance) << "swatch " << x;
                }
            }
            for (int texel = count; texel < 32; ++texel) {
                EXPECT_EQ(stored_values(shot, screen.format, texel), untouched);
            }
        });
        swapchain.finish();
    }
}

TEST_F(Renderer, PanelsAndTextEdgesLookAlikeWhenBlendedAsLinearLight) {
    std::vector<Picture> pictures;
    for (const VkFormat format : {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB}) {
        OffscreenSwapchain swapchain(gpu, {.extent = {3, 1}, .format = format, .background = {{1, 1, 1, 1}}});
        VulkanRenderer renderer(device, target_of(swapchain));
        drawing.begin(3, 1);
        Drawing::fill(drawing.back, {0, 0}, {1, 1}, IM_COL32(0, 0, 0, 220));
        Drawing::fill(drawing.back, {1, 0}, {1, 1}, IM_COL32_BLACK);
        Drawing::fill(drawing.back, {1, 0}, {1, 1}, IM_COL32(255, 255, 255, 100));
        pictures.push_back(picture(renderer, swapchain));
    }
    EXPECT_TRUE(pictures[0].at(0, 0).near({35, 35, 35}));
    EXPECT_EQ(pictures[1].count_differences(pictures[0], 8), 0);
}

TEST_F(Renderer, TexturesAreMadeUpdatedFilteredAndDroppedWithinTheFrame) {
    OffscreenSwapchain swapchain(gpu, {.extent = {8, 8}, .images = 1});
    VulkanRenderer renderer(device, target_of(swapchain));
    VulkanRenderer other(device, target_of(swapchain));
    ImTextureData& texture = drawing.texture;
    drawing.begin(8, 8);
    Drawing::fill(drawing.back, {0, 0}, {8, 8}, IM_COL32_WHITE, {0, 0}, {1, 1});
    EXPECT_EQ(picture(other, swapchain).count_near(background, 0), 63);
    EXPECT_EQ(picture(renderer, swapchain).at(0, 0), (Pixel{255, 255, 255}));

    *static_cast<ImU32*>(texture.GetPixelsAt(5, 2)) = IM_COL32(200, 10, 20, 255);
    texture.Updates.push_back({4, 2, 2, 3});
    texture.SetStatus(ImTextureStatus_WantUpdates);
    EXPECT_EQ(picture(renderer, swapchain).at(5, 2), (Pixel{200, 10, 20}));
    EXPECT_EQ(picture(other, swapchain).at(5, 2), (Pixel{200, 10, 20}));

    drawing.make_texture(ImTextureFormat_Alpha8);
    drawing.begin(8, 8);
    Drawing::fill(drawing.back, {0, 0}, {1, 1}, IM_COL32_BLACK, {1.F / 8, 1.F / 16}, {1.F / 8, 1.F / 16});
    EXPECT_TRUE(picture(renderer, swapchain).at(0, 0).near({25, 51, 76})) << "halfway between two texels";

    const int before = driver_spy().allocations;
    texture.SetStatus(ImTextureStatus_WantDestroy);
    ImTextureData successor;
    successor.Create(ImTextureFormat_Alpha8, 2, 2);
    successor.SetStatus(ImTextureStatus_WantCreate);
    drawing.data().Textures->push_back(&successor);
    drawing.back.CmdBuffer[0].TexRef = successor.GetTexRef();
    EXPECT_EQ(picture(renderer, swapchain).count_near(background, 0), 64);
    EXPECT_EQ(texture.Status, ImTextureStatus_Destroyed);
    EXPECT_EQ(driver_spy().allocations, before);
}

// Each frame has its own colour, size and texture, so a buffer that is reused too soon shows.
TEST_F(Renderer, GrowsPastSixteenBitIndicesAndResizesWithThreeFramesInFlight) {
    for (const bool late : {false, true}) {
        OffscreenSwapchain small(gpu, {.extent = {200, 150}, .late = late});
        OffscreenSwapchain large(gpu, {.extent = {300, 200}, .dynamic_rendering = true, .late = late});
        VulkanRenderer renderer(device, target_of(small));
        int frame = 0;
        int checked = 0;
        const auto draw_dots = [&](OffscreenSwapchain& swapchain, int dots) {
            const Pixel color{255 - 10 * frame++, 0, 0};
            const auto width = static_cast<int>(swapchain.options().extent.width);
            drawing.make_texture(ImTextureFormat_RGBA32);
            drawing.begin(swapchain.options().extent.width, swapchain.options().extent.height);
            for (int dot = 0; dot < dots; ++dot) {
                const auto [y, x] = std::div(dot, width);
                Drawing::fill(dot < 10 ? drawing.back : drawing.front, {static_cast<float>(x), static_cast<float>(y)},
                              {1, 1}, opaque(color));
            }
            draw(renderer, swapchain, [&checked, color, dots](const Shot& shot) {
                EXPECT_EQ(shot.picture().count_near(color, 0), dots);
                ++checked;
            });
        };
        for (const int dots : {100, 110, 120, 130, 20'000, 29'000, 140, 25'000}) {
            draw_dots(small, dots);
        }
        EXPECT_EQ(driver_spy().vertices, 100'000U);

        // As in a game that retires its old swapchain a frame at a time.
        renderer.set_target(target_of(large));
        for (const int dots : {50'000, 150, 60'000, 160, 170}) {
            small.frame([](VkCommandBuffer) {});
            draw_dots(large, dots);
        }
        small.finish();
        large.finish();
        EXPECT_EQ(checked, frame);
        EXPECT_EQ(driver_spy().allocations, 6) << "geometry and a texture for each frame in flight";
        EXPECT_EQ(driver_spy().pipelines, 1);
    }
}

}  // namespace
}  // namespace visor::test
