// Resets queries on the GPU, in small submits of Visor's own that go just before the game's. They
// wait for nothing and hold no barrier: Vulkan orders commands on one query by submission.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "client/gpu/query_driver.hpp"
#include "client/vulkan/device.hpp"

namespace visor {

// One thread at a time. Calls throw VulkanError.
class ResetQueue {
public:
    ResetQueue(const VulkanDevice& device, VkQueue queue, std::uint32_t family);
    ResetQueue(const ResetQueue&) = delete;
    ResetQueue& operator=(const ResetQueue&) = delete;
    ~ResetQueue();

    // Whether a family's queues accept vkCmdResetQueryPool.
    static bool supports(const VkQueueFamilyProperties& family);

    // The caller has the VkQueue to itself. Returns a ticket, which counts from 1.
    std::uint64_t submit(VkQueryPool pool, std::span<const gpu::SlotRange> slots, std::uint32_t queries_per_slot);
    bool has_run(std::uint64_t ticket);

private:
    struct Batch {
        VkCommandBuffer commands{};
        VkFence fence{};
    };

    void add_spare();

    const VulkanDevice& device_;
    VkQueue queue_;
    std::uint32_t family_;
    VkCommandPool pool_{};
    std::vector<Batch> spare_;
    std::deque<Batch> in_flight_;
    std::uint64_t completed_ = 0;
};

}  // namespace visor
