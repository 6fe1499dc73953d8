// The layer's state for a VkQueue. It makes each submitted batch a GPU zone, by putting a command
// buffer with one timestamp before the batch's own and another after them. The game's buffers, waits
// and signals stay as they are.
#pragma once

#include <list>
#include <span>
#include <string>
#include <vector>

#include "plugin/vulkan_layer/fenced_commands.hpp"

namespace visor::layer {

enum class Work { game, overlay };

// Vulkan has the game use a queue from one thread at a time, and that guards this too.
class Queue {
public:
    // `timer` may be null. It and `device` must outlive the queue.
    Queue(const VulkanDevice& device, VisorVulkan* timer, VkQueue handle, std::uint32_t family, std::uint32_t index);

    std::uint32_t family() const { return family_; }
    bool has_graphics() const { return (device_.families[family_].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0; }

    // Passes the batches to `next`, which is the next layer's vkQueueSubmit or vkQueueSubmit2, with
    // zones if they can have any. Returns what `next` does.
    template <typename Batch, typename Submit>
    VkResult submit(Submit next, std::span<const Batch> batches, VkFence fence, Work work) noexcept;

private:
    struct Bracket {
        VkCommandBuffer before;
        VkCommandBuffer after;
    };

    // The arguments of the submit under way, kept for their memory.
    template <typename Batch, typename Buffer>
    struct Arguments {
        std::vector<Batch> batches;
        std::vector<Buffer> buffers;
    };

    bool is_timed();
    std::string name() const;
    Bracket record_bracket(VisorSite& site);
    template <typename Batch>
    std::span<const Batch> bracket_all(std::span<const Batch> batches, Work work);
    void close_full_lot();
    void give_up(const std::exception& error) noexcept;

    auto& arguments_for(const VkSubmitInfo* /*kind*/) { return arguments_; }
    auto& arguments_for(const VkSubmitInfo2* /*kind*/) { return arguments2_; }

    const VulkanDevice& device_;
    VisorVulkan* timer_;  // null once the queue cannot be timed
    VkQueue handle_;
    std::uint32_t family_;
    std::uint32_t index_;
    VisorVulkanQueue* track_ = nullptr;

    // Oldest first. Only the last may be open.
    std::list<FencedCommands> lots_;
    bool lot_is_open_ = false;
    std::vector<const void*> brackets_;  // of the submit under way
    Arguments<VkSubmitInfo, VkCommandBuffer> arguments_;
    Arguments<VkSubmitInfo2, VkCommandBufferSubmitInfo> arguments2_;
};

}  // namespace visor::layer
