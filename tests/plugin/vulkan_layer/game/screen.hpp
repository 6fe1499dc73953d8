// A window of the test game and its swapchain, which it clears to the colour 0x336699.
#pragma once

#include <vector>

#include "tests/plugin/vulkan_layer/game/submitter.hpp"

#include <visor/vulkan_overlay.h>

namespace game {

class Screen {
public:
    static constexpr VkFormat format = VK_FORMAT_B8G8R8A8_UNORM;

    // With no overlay of the game's own, the images are only for transfers.
    struct Options {
        bool submit2 = false;
        VisorVulkanQueue* timed = nullptr;
        VisorVulkanOverlay* overlay = nullptr;
        bool is_srgb = false;
        bool is_storage = false;  // and nothing else, so it is not cleared
    };

    Screen(const Device& device, VkSurfaceKHR surface, const Options& options);
    ~Screen();
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;

    // With another number of images, and another size if the surface leaves that open. It waits only
    // for the game's own fences.
    void remake();
    void draw() { draw_all({this}); }
    // They are of one device, and are presented in one call.
    static void draw_all(const std::vector<Screen*>& screens);

private:
    struct Image {
        VkImage handle{};
        VkImageView view{};
        VkSemaphore drawn{};
    };

    void destroy_swapchain();
    // Returns the image's index.
    std::uint32_t render();
    void draw_overlay(VkCommandBuffer commands, const Image& image) const;

    const Device& device_;
    VkSurfaceKHR surface_;
    Options options_;
    Submitter submitter_;
    VkSwapchainKHR swapchain_{};
    VkExtent2D extent_{};
    std::vector<Image> images_;
    std::vector<VkSemaphore> semaphores_;  // of every swapchain so far
    std::uint32_t remakes_ = 0;
};

}  // namespace game
