#include "plugin/overlay/vulkan_overlay.hpp"

#include <optional>

#include "overlay/renderers/vulkan_renderer.hpp"
#include "plugin/overlay/process_overlay.hpp"

namespace visor {

struct VulkanOverlay::State {
    DrawingClaim claim;
    RenderDevice device;
    RenderTarget target;
    std::optional<VulkanRenderer> renderer;
};

VulkanOverlay::VulkanOverlay(Host host, const RenderDevice& device, const RenderTarget& target)
    : state_(new State{DrawingClaim(host), device, target}) {}

VulkanOverlay::~VulkanOverlay() = default;

void VulkanOverlay::set_target(const RenderTarget& target) {
    state_->target = target;
    if (state_->renderer) state_->renderer->set_target(target);
    state_->claim.set_held(true);
}

void VulkanOverlay::suspend() {
    state_->claim.set_held(false);
}

bool VulkanOverlay::wanted() const noexcept {
    return state_->claim.wanted();
}

bool VulkanOverlay::draw(VkCommandBuffer commands, VkExtent2D extent) noexcept {
    const auto render = [&state = *state_, commands](const ImDrawData& data, std::uint64_t serial) {
        if (!state.renderer) state.renderer.emplace(state.device, state.target);
        return state.renderer->draw(commands, data, serial);
    };
    return commands != VK_NULL_HANDLE && state_->claim.draw(extent.width, extent.height, render);
}

}  // namespace visor
