#include "client/vulkan/reset_queue.hpp"

namespace visor {

ResetQueue::ResetQueue(const VulkanDevice& device, VkQueue queue, std::uint32_t family)
    : device_(device), queue_(queue), family_(family) {}

ResetQueue::~ResetQueue() {
    for (const Batch& batch : spare_) {
        device_.table.vkDestroyFence(device_.handle, batch.fence, nullptr);
    }
    for (const Batch& batch : in_flight_) {
        device_.table.vkDestroyFence(device_.handle, batch.fence, nullptr);
    }
    if (pool_ != VK_NULL_HANDLE) device_.table.vkDestroyCommandPool(device_.handle, pool_, nullptr);
}

bool ResetQueue::supports(const VkQueueFamilyProperties& family) {
    return (family.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) != 0;
}

void ResetQueue::add_spare() {
    if (!supports(device_.families[family_])) {
        throw std::runtime_error("a transfer queue cannot time a command buffer that is still in flight");
    }
    if (pool_ == VK_NULL_HANDLE) {
        const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                           .queueFamilyIndex = family_};
        VkCommandPool pool{};
        check_vulkan(device_.table.vkCreateCommandPool(device_.handle, &info, nullptr, &pool), "vkCreateCommandPool");
        pool_ = pool;
    }
    Batch batch{.commands = device_.allocate_commands(pool_)};
    const VkFenceCreateInfo info{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    check_vulkan(device_.table.vkCreateFence(device_.handle, &info, nullptr, &batch.fence), "vkCreateFence");
    spare_.push_back(batch);
}

std::uint64_t ResetQueue::submit(VkQueryPool pool, std::span<const gpu::SlotRange> slots,
                                 std::uint32_t queries_per_slot) {
    const VolkDeviceTable& vk = device_.table;
    if (spare_.empty()) has_run(completed_ + 1);
    if (spare_.empty()) add_spare();
    const Batch batch = spare_.back();

    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check_vulkan(vk.vkBeginCommandBuffer(batch.commands, &begin), "vkBeginCommandBuffer");
    for (const gpu::SlotRange range : slots) {
        vk.vkCmdResetQueryPool(batch.commands, pool, range.first * queries_per_slot, range.count * queries_per_slot);
    }
    check_vulkan(vk.vkEndCommandBuffer(batch.commands), "vkEndCommandBuffer");

    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &batch.commands};
    check_vulkan(vk.vkResetFences(device_.handle, 1, &batch.fence), "vkResetFences");
    check_vulkan(vk.vkQueueSubmit(queue_, 1, &info, batch.fence), "vkQueueSubmit");
    spare_.pop_back();
    in_flight_.push_back(batch);
    return completed_ + in_flight_.size();
}

bool ResetQueue::has_run(std::uint64_t ticket) {
    while (completed_ < ticket && !in_flight_.empty()) {
        const VkResult status = device_.table.vkGetFenceStatus(device_.handle, in_flight_.front().fence);
        check_vulkan(status, "vkGetFenceStatus");
        if (status != VK_SUCCESS) break;
        spare_.push_back(in_flight_.front());
        in_flight_.pop_front();
        ++completed_;
    }
    return completed_ >= ticket;
}

}  // namespace visor
