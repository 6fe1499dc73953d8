// Draws the overlay on a game's finished image, in a submit between the game's last and its present.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "plugin/overlay/vulkan_overlay.hpp"
#include "plugin/vulkan_layer/queue.hpp"
#include "plugin/vulkan_layer/swapchain.hpp"

namespace visor::layer {

// One for a device. Any thread may call.
class Painter {
public:
    explicit Painter(const VulkanDevice& device) : device_(device) {}

    // If it draws, it takes over the `waits` of the present, which must then wait for the result
    // alone. Otherwise that is null: the overlay is hidden, the GPU is far behind, or it cannot be
    // drawn, which is reported once. It never waits for the GPU.
    VkSemaphore paint(Queue& queue, Swapchain& swapchain, std::uint32_t image,
                      std::span<const VkSemaphore> waits) noexcept;

    // Waits for the draws on a swapchain that is about to be destroyed. The game has waited for its
    // own work on the images, but cannot know of this.
    void finish(Swapchain& swapchain) noexcept;

private:
    static constexpr std::uint32_t draws_in_flight = 8;

    struct Draw {
        std::optional<FencedCommands> commands;
        const Swapchain* swapchain = nullptr;
    };

    // Those of a swapchain that is gone. Nothing tells when its last presents have waited for them,
    // so they are kept until many later draws have been run and presented.
    struct Retired {
        std::size_t until_draw = 0;
        std::vector<DeviceObject<VkSemaphore>> semaphores;
    };

    VkRenderPass aim_at(const Swapchain& swapchain);
    VkSemaphore draw(Queue& queue, Swapchain& swapchain, std::uint32_t image, std::span<const VkSemaphore> waits);
    void decline(const std::string& reason);

    const VulkanDevice& device_;
    std::mutex mutex_;
    std::map<VkFormat, DeviceObject<VkRenderPass>> passes_;
    std::optional<VulkanOverlay> overlay_;
    std::optional<RenderTarget> target_;  // none while the overlay is suspended
    std::array<Draw, draws_in_flight> draws_;
    std::size_t draw_count_ = 0;
    std::deque<Retired> retired_;
    std::string reported_reason_;
};

}  // namespace visor::layer
