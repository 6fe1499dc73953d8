// The functions of <visor/vulkan_overlay.h>.
#include <volk.h>

#include <visor/vulkan_overlay.h>

#include "client/declarations.hpp"
#include "client/log.hpp"
#include "client/vulkan/device.hpp"
#include "plugin/overlay/target_checks.hpp"
#include "plugin/overlay/vulkan_overlay.hpp"

using namespace visor;

struct VisorVulkanOverlay : VulkanOverlay {
    using VulkanOverlay::VulkanOverlay;

    DeclaredResolution resolution;
};

namespace {

RenderTarget checked_target(const VisorVulkanTarget* given) {
    check_target(given, "VisorVulkanTarget", "VISOR_VULKAN_TARGET");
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
