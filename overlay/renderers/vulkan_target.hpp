// What the Vulkan renderer must know of the device and of the pass that it draws in.
#pragma once

#include <volk.h>

#include <cstdint>

namespace visor {

struct RenderDevice {
    VkDevice handle = VK_NULL_HANDLE;
    VolkDeviceTable table{};  // only functions of Vulkan 1.0 are called
    VkPhysicalDeviceMemoryProperties memory{};
};

// The members mean what those of VisorVulkanTarget do.
struct RenderTarget {
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkColorSpaceKHR color_space = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    VkRenderPass render_pass = VK_NULL_HANDLE;
    std::uint32_t subpass = 0;
    VkFormat depth_format = VK_FORMAT_UNDEFINED;
    VkFormat stencil_format = VK_FORMAT_UNDEFINED;
    std::uint32_t frames_in_flight = 8;
    float white_nits = 203;

    bool operator==(const RenderTarget&) const = default;
};

}  // namespace visor
