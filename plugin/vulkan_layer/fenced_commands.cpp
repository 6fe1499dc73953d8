#include "plugin/vulkan_layer/fenced_commands.hpp"

namespace visor::layer {

FencedCommands::FencedCommands(const VulkanDevice& device, std::uint32_t family)
    : device_(&device),
      family_(family),
      pool_(device.handle, device.table.vkCreateCommandPool, device.table.vkDestroyCommandPool,
            VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = family},
            "vkCreateCommandPool"),
      fence_(device.handle, device.table.vkCreateFence, device.table.vkDestroyFence,
             VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, "vkCreateFence") {}

VkCommandBuffer FencedCommands::begin() {
    if (used_ == buffers_.size()) buffers_.push_back(device_->allocate_commands(pool_.get()));
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check_vulkan(device_->table.vkBeginCommandBuffer(buffers_[used_], &info), "vkBeginCommandBuffer");
    return buffers_[used_++];
}

void FencedCommands::end(VkCommandBuffer commands) const {
    check_vulkan(device_->table.vkEndCommandBuffer(commands), "vkEndCommandBuffer");
}

bool FencedCommands::in_flight() const {
    if (!closed_) return false;
    const VkResult status = device_->table.vkGetFenceStatus(device_->handle, fence_.get());
    check_vulkan(status, "vkGetFenceStatus");
    return status != VK_SUCCESS;
}

void FencedCommands::wait() const noexcept {
    if (closed_) device_->table.vkWaitForFences(device_->handle, 1, &fence_.get(), VK_TRUE, UINT64_MAX);
}

void FencedCommands::reset() {
    if (closed_) check_vulkan(device_->table.vkResetFences(device_->handle, 1, &fence_.get()), "vkResetFences");
    closed_ = false;
    check_vulkan(device_->table.vkResetCommandPool(device_->handle, pool_.get(), 0), "vkResetCommandPool");
    used_ = 0;
}

}  // namespace visor::layer
