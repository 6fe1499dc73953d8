// Draws the process's one overlay on a Vulkan device, for the game or the layer.
#pragma once

#include <memory>

#include "overlay/renderers/vulkan_target.hpp"
#include "plugin/overlay/host.hpp"

namespace visor {

// One thread at a time may use it; several may exist, and outlive any recording.
class VulkanOverlay {
public:
    // Makes no Vulkan object until the first draw that shows something.
    VulkanOverlay(Host host, const RenderDevice& device, const RenderTarget& target);
    // None of its draws may be in flight.
    ~VulkanOverlay();
    VulkanOverlay(const VulkanOverlay&) = delete;
    VulkanOverlay& operator=(const VulkanOverlay&) = delete;

    // Earlier draws may be in flight. After a failure, drawing is tried again.
    void set_target(const RenderTarget& target);

    // Stops drawing until the next set_target.
    void suspend();

    // False while the overlay is hidden or has failed, and for the layer while the game has an overlay
    // of its own. Cheap: ask every frame, before preparing a command buffer.
    bool wanted() const noexcept;

    // Call inside a pass; textures need no commands outside it. Returns whether it recorded anything.
    // A failure is reported once and ends the drawing.
    bool draw(VkCommandBuffer commands, VkExtent2D extent) noexcept;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace visor
