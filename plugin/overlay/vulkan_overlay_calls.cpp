// The functions of <visor/vulkan_overlay.h>.
#include <fmt/core.h>
#include <volk.h>

#include <bit>
#include <stdexcept>

#include <visor/vulkan_overlay.h>

#include "client/declarations.hpp"
#include "client/log.hpp"
#include "client/vulkan/device.hpp"
#include "plugin/overlay/vulkan_overlay.hpp"

using namespace visor;

struct VisorVulkanOverlay : VulkanOverlay {
    using VulkanOverlay::VulkanOverlay;

    DeclaredResolution resolution;
};

namespace {

template <typename Value>
void require(bool good, const char* member, Value value, const char* expected) {
    if (!good) throw std::invalid_argument(fmt::format("VisorVulkanTarget: {} is {}; {}", member, value, expected));
}

// A later header may give a longer struct, whose added members are ignored.
RenderTarget checked_target(const VisorVulkanTarget* given) {
    if (!given) throw std::invalid_argument("VisorVulkanTarget: the pointer is null");
    require(given->size >= sizeof(VisorVulkanTarget), "size", given->size, "start from VISOR_VULKAN_TARGET(format)");
    require(given->format != VK_FORMAT_UNDEFINED, "format", "undefined", "it is needed with a render pass too");
    const auto samples = static_cast<unsigned>(given->samples);
    require(std::has_single_bit(samples) && samples <= VK_SAMPLE_COUNT_64_BIT, "samples", samples,
            "it must be one VK_SAMPLE_COUNT bit");
    require(given->frames_in_flight >= 1 && given->frames_in_flight <= 64, "frames_in_flight", given->frames_in_flight,
            "it must be from 1 to 64");
    require(given->white_nits >= 1 && given->white_nits <= 10'000, "white_nits", given->white_nits,
            "it must be from 1 to 10,000");
    return {.format = given->format,
            .color_space = given->color_space,
            .samples = given->samples,
            .render_pass = given->render_pass,
            .subpass = given->subpass,
            .depth_format = given->depth_format,
            .stencil_format = given->stencil_format,
            .frames_in_flight = given->frames_in_flight,
            .white_nits = given->white_nits};
}

}  // namespace

VisorVulkanOverlay* visor_vulkan_overlay_create(VisorVulkan* vulkan, const VisorVulkanTarget* target) {
    if (!vulkan) return nullptr;
    return guarded([&] {
        const VulkanDevice& device = vulkan_device(*vulkan);
        return new VisorVulkanOverlay(Host::game, {device.handle, device.table, device.memory}, checked_target(target));
    });
}

bool visor_vulkan_overlay_set_target(VisorVulkanOverlay* overlay, const VisorVulkanTarget* target) {
    if (!overlay) return false;
    const bool accepted = guarded([&] {
        overlay->set_target(checked_target(target));
        return true;
    });
    if (!accepted) overlay->suspend();
    return accepted;
}

bool visor_vulkan_overlay_draw(VisorVulkanOverlay* overlay, VkCommandBuffer commands, VkExtent2D extent) {
    if (!overlay) return false;
    overlay->resolution.declare(extent.width, extent.height);
    return overlay->draw(commands, extent);
}

void visor_vulkan_overlay_destroy(VisorVulkanOverlay* overlay) {
    delete overlay;
}
