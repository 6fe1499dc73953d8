// All that depends on the window's size: the swapchain, and the images that passes draw into.
#pragma once

#include <array>

#include "samples/vulkan/pipelines.hpp"

namespace sample {

struct Target {
    VkFramebuffer framebuffer = VK_NULL_HANDLE;
    VkExtent2D extent{};
    VkDescriptorSet sampled = VK_NULL_HANDLE;  // of an offscreen target
    VkSemaphore drawn = VK_NULL_HANDLE;        // of a swapchain image: presenting waits for it
    VkImage readable = VK_NULL_HANDLE;         // of a swapchain image, if the surface lets it be copied
};

// The size that a swapchain must have now. A minimised window may have none.
VkExtent2D surface_extent(const Device& device, VkExtent2D window);

struct Targets {
    Targets(const Device& device, const Pipelines& pipelines, VkExtent2D extent, bool vsync);

    Owner owner;
    VkSwapchainKHR swapchain;
    std::vector<Target> window;       // one for each image of the swapchain
    std::array<Target, 2> offscreen;  // small, since all they hold is blurred; passes alternate between them
};

}  // namespace sample
