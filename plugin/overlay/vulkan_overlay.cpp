#include "plugin/overlay/vulkan_overlay.hpp"

#include <optional>

#include "client/log.hpp"
#include "overlay/renderers/vulkan_renderer.hpp"
#include "plugin/overlay/process_overlay.hpp"

namespace visor {
namespace {

// No device has larger attachments. It keeps out 0xFFFFFFFF, which a surface gives for "any size".
constexpr std::uint32_t largest_side = 1 << 16;

}  // namespace

struct VulkanOverlay::State {
    Host host;
    RenderDevice device;
    RenderTarget target;
    std::optional<DrawingClaim> claim;  // none while suspended or after a failure
    std::optional<VulkanRenderer> renderer;
};

VulkanOverlay::VulkanOverlay(Host host, const RenderDevice& device, const RenderTarget& target)
    : state_(new State{host, device}) {
    set_target(target);
}

VulkanOverlay::~VulkanOverlay() = default;

void VulkanOverlay::set_target(const RenderTarget& target) {
    state_->target = target;
    if (state_->renderer) state_->renderer->set_target(target);
    if (!state_->claim) state_->claim.emplace(state_->host);
}

void VulkanOverlay::suspend() {
    state_->claim.reset();
}

bool VulkanOverlay::wanted() const noexcept {
    return guarded([&] { return state_->claim && state_->claim->wanted(); });
}

bool VulkanOverlay::draw(VkCommandBuffer commands, VkExtent2D extent) noexcept {
    if (!wanted() || commands == VK_NULL_HANDLE) return false;
    if (extent.width == 0 || extent.height == 0 || extent.width > largest_side || extent.height > largest_side) {
        return false;
    }
    try {
        State& state = *state_;
        const auto render = [&state, commands](const ImDrawData& data, std::uint64_t serial) {
            if (!state.renderer) state.renderer.emplace(state.device, state.target);
            return state.renderer->draw(commands, data, serial);
        };
        return draw_overlay(static_cast<int>(extent.width), static_cast<int>(extent.height), render);
    } catch (const std::exception& error) {
        suspend();
        guarded([&] { log_line(std::string("the overlay is off, and recording goes on: ") + error.what()); });
        return false;
    }
}

}  // namespace visor
