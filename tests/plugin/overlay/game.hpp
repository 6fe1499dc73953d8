// A game that draws the overlay through libvisor.so.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <volk.h>

#include <memory>

#include <visor/vulkan_overlay.h>

#include "tests/overlay/renderers/driver_spy.hpp"
#include "tests/overlay/renderers/offscreen_swapchain.hpp"
#include "tests/support/process.hpp"

namespace visor::test {

using testing::HasSubstr;
using testing::IsEmpty;
using Shot = OffscreenSwapchain::Shot;

constexpr std::uint32_t f6 = VISOR_KEY_F1 + 5;
constexpr std::uint32_t f7 = VISOR_KEY_F1 + 6;

inline bool tap(std::uint32_t key, std::uint32_t modifiers = 0) {
    const bool taken = VISOR_INPUT_KEY(key, true, modifiers);
    return VISOR_INPUT_KEY(key, false, modifiers) && taken;
}

inline int covered_pixels(const Picture& picture) {
    return static_cast<int>(picture.pixels.size() - std::ranges::count(picture.pixels, 0x336699U));
}

inline std::ptrdiff_t entries_in(const std::filesystem::path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

class Game : public testing::Test {
protected:
    Game() {
        testing::internal::CaptureStderr();
        VisorVulkanSettings settings = gpu.visor_settings();
        settings.get_device_proc_addr = spying_device_proc_addr;
        vulkan = VISOR_VULKAN_CREATE(&settings);
        make_swapchain({.extent = {640, 360}});
    }

    void TearDown() override {
        VISOR_OVERLAY_SET_SCALE(0);
        swapchain.reset();
        VISOR_VULKAN_OVERLAY_DESTROY(overlay);
        EXPECT_EQ(driver_spy().waits, 0);
        VISOR_VULKAN_DESTROY(vulkan);
        visor_stop();
        gpu.close();
        EXPECT_THAT(gpu.messages(), IsEmpty());
        EXPECT_EQ(driver_spy().allocations, 0);
        EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::Not(HasSubstr(" overlay")));
    }

    static std::string take_log() {
        std::string log = testing::internal::GetCapturedStderr();
        testing::internal::CaptureStderr();
        return log;
    }

    void start(VisorOverlayMode mode, const char* keys = nullptr) {
        VisorSettings settings;
        visor_default_settings(&settings, sizeof settings);
        settings.overlay = mode;
        settings.keys = keys;
        settings.capture_dir = folder.path().c_str();
        ASSERT_TRUE(visor_start(&settings));
    }

    void make_swapchain(const OffscreenSwapchain::Options& options) {
        swapchain.reset();
        swapchain = std::make_unique<OffscreenSwapchain>(gpu, options);
        target = VISOR_VULKAN_TARGET(options.format);
        target.render_pass = swapchain->render_pass();
        target.frames_in_flight = options.images;
        if (!overlay) overlay = VISOR_VULKAN_OVERLAY_CREATE(vulkan, &target);
        EXPECT_TRUE(visor_vulkan_overlay_set_target(overlay, &target));
    }

    bool draw(VkCommandBuffer commands) const {
        return visor_vulkan_overlay_draw(overlay, commands, swapchain->options().extent);
    }

    // Returns whether the overlay recorded anything.
    bool frame(const OffscreenSwapchain::Check& check = {}) {
        bool recorded = false;
        swapchain->frame([&](VkCommandBuffer commands) { recorded = draw(commands); }, check);
        VISOR_FRAME();
        return recorded;
    }

    bool frames_until(const std::function<bool()>& condition) {
        return wait_until([&] { return frame() && condition(); });
    }

    // A view that has just been shown is blank until its first query has been answered.
    bool frames_until_drawn() {
        return wait_until([&] { return frame(); });
    }

    ScratchFolder folder;
    HeadlessDevice gpu{{.calibrated_timestamps = false}};
    VisorVulkan* vulkan = nullptr;
    VisorVulkanTarget target{};
    VisorVulkanOverlay* overlay = nullptr;
    std::unique_ptr<OffscreenSwapchain> swapchain;
};

}  // namespace visor::test
