// The layer's state for a VkQueue. It makes each submitted batch a GPU zone, by putting a command
// buffer with one timestamp before the batch's own and another after them. The game's waits and signals
// stay as they are.
#pragma once

#include <list>
#include <span>
#include <string>
#include <vector>

#include "client/gpu/zone_book.hpp"
#include "plugin/vulkan_layer/fenced_commands.hpp"
#include "plugin/vulkan_layer/objects.hpp"

namespace visor::layer {

struct Device;

enum class Work { game, overlay };

// Vulkan has the game use a queue from one thread at a time, and that guards this too.
class Queue {
public:
    Queue(Device& owner, VkQueue handle, std::uint32_t family, std::uint32_t index);

    std::uint32_t family() const { return family_; }
    bool has_graphics() const { return (device_.families[family_].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0; }

    // Passes the batches to `next`, which is the next layer's vkQueueSubmit or vkQueueSubmit2, with
    // zones if they can have any. Returns what `next` does.
    template <typename Batch, typename Submit>
    VkResult submit(Submit next, std::span<const Batch> batches, VkFence fence, Work work) noexcept;

private:
    // The arguments of the submit under way, kept for their memory.
    template <typename Batch, typename Buffer>
    struct Arguments {
        std::vector<Batch> batches;
        std::vector<Buffer> buffers;
    };

    bool has_track();
    std::string name() const;
    // A buffer that writes the query's timestamp.
    VkCommandBuffer record_stamp(const gpu::Query& query);
    template <typename Batch, typename Buffer>
    void list_batch(Batch& batch, std::vector<Buffer>& buffers, VisorSite* site, Work work, gpu::QueryList& list);
    template <typename Batch>
    std::span<const Batch> time_all(std::span<const Batch> batches, Work work);
    void close_full_lot();
    void give_up(const std::exception& error) noexcept;

    auto& arguments_for(const VkSubmitInfo* /*kind*/) { return arguments_; }
    auto& arguments_for(const VkSubmitInfo2* /*kind*/) { return arguments2_; }

    const VulkanDevice& device_;
    Objects& objects_;
    VisorVulkan* timer_;  // null once the queue cannot be timed
    VkQueue handle_;
    std::uint32_t family_;
    std::uint32_t index_;
    VisorVulkanQueue* track_ = nullptr;

    // Oldest first. Only the last may be open.
    std::list<FencedCommands> lots_;
    bool lot_is_open_ = false;
    Arguments<VkSubmitInfo, VkCommandBuffer> arguments_;
    Arguments<VkSubmitInfo2, VkCommandBufferSubmitInfo> arguments2_;
};

}  // namespace visor::layer
