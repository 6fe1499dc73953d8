// The layer's state for a VkSwapchainKHR, and what it takes to draw on its images.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/vulkan/device.hpp"
#include "client/vulkan/device_object.hpp"
#include "plugin/vulkan_layer/window.hpp"

namespace visor::layer {

// Vulkan has the game use a swapchain from one thread at a time, and that guards this too.
class Swapchain {
public:
    struct Canvas {
        DeviceObject<VkImageView> view;
        DeviceObject<VkFramebuffer> framebuffer;
        // Only an image's next acquire shows that its present is done with a semaphore, so each has its own.
        DeviceObject<VkSemaphore> drawn;
    };

    Swapchain(const VulkanDevice& device, VkSwapchainKHR handle, const VkSwapchainCreateInfoKHR& info, Window* shown_in,
              std::string reason_not_to_draw);

    std::span<const VkImage> images() const { return images_; }

    // Made at the first call for that image, since it may have had no memory before. Throws.
    const Canvas& canvas(std::uint32_t image, VkRenderPass pass);

    // They must outlast the presents that wait for them, which may outlast the swapchain.
    std::vector<DeviceObject<VkSemaphore>> take_semaphores();

    const VkFormat format;
    const VkColorSpaceKHR color_space;
    const VkExtent2D extent;
    const VkPresentModeKHR present_mode;
    Window* const window;  // null if the layer cannot listen to it
    std::string obstacle;  // why the overlay cannot be drawn on it; empty if it can

private:
    const VulkanDevice& device_;
    std::vector<VkImage> images_;
    std::vector<Canvas> canvases_;
};

// Why the overlay could not be drawn on such a swapchain even as a colour attachment, or "".
const char* drawing_obstacle(const VulkanDevice& device, const VkSwapchainCreateInfoKHR& info);

}  // namespace visor::layer
