#include "tests/plugin/vulkan_layer/game/submitter.hpp"

#include <bit>

namespace game {

Submitter::Submitter(const Device& device, std::size_t queue, bool submit2)
    : device_(device.handle), queue_(device.queues[queue]), submit2_(submit2) {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                       .queueFamilyIndex = device.families[queue]};
    check(vkCreateCommandPool(device_, &pool, nullptr, &pool_));
    for (Frame& frame : frames_) {
        const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT};
        const VkSemaphoreCreateInfo semaphore{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
        frame.commands = allocate_commands();
        check(vkCreateFence(device_, &fence, nullptr, &frame.fence));
        check(vkCreateSemaphore(device_, &semaphore, nullptr, &frame.acquired));
    }
    record_fill();
}

Submitter::~Submitter() {
    for (const Frame& frame : frames_) {
        vkDestroyFence(device_, frame.fence, nullptr);
        vkDestroySemaphore(device_, frame.acquired, nullptr);
    }
    vkDestroyCommandPool(device_, pool_, nullptr);
    vkDestroyBuffer(device_, buffer_, nullptr);
    vkFreeMemory(device_, memory_, nullptr);
}

VkCommandBuffer Submitter::allocate_commands() const {
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
    VkCommandBuffer commands{};
    check(vkAllocateCommandBuffers(device_, &info, &commands));
    return commands;
}

void Submitter::record_fill() {
    const VkBufferCreateInfo buffer{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 4 << 20, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    check(vkCreateBuffer(device_, &buffer, nullptr, &buffer_));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_, buffer_, &needs);
    const VkMemoryAllocateInfo memory{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                      static_cast<std::uint32_t>(std::countr_zero(needs.memoryTypeBits))};
    check(vkAllocateMemory(device_, &memory, nullptr, &memory_));
    check(vkBindBufferMemory(device_, buffer_, memory_, 0));

    fill_ = allocate_commands();
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
    const VkMemoryBarrier after_last{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                     VK_ACCESS_TRANSFER_WRITE_BIT};
    check(vkBeginCommandBuffer(fill_, &begin));
    vkCmdPipelineBarrier(fill_, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &after_last, 0,
                         nullptr, 0, nullptr);
    vkCmdFillBuffer(fill_, buffer_, 0, VK_WHOLE_SIZE, 1);
    check(vkEndCommandBuffer(fill_));
}

VkCommandBuffer Submitter::begin_frame() {
    current_ = (current_ + 1) % frames_.size();
    const Frame& frame = frames_[current_];
    check(vkWaitForFences(device_, 1, &frame.fence, VK_TRUE, UINT64_MAX));
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(frame.commands, &begin));
    VISOR_GPU_DISCARD(timed, frame.commands);
    return frame.commands;
}

void Submitter::submit(VkSemaphore drawn) {
    const Frame& frame = frames_[current_];
    check(vkEndCommandBuffer(frame.commands));
    check(vkResetFences(device_, 1, &frame.fence));
    const std::uint32_t semaphores = drawn != VK_NULL_HANDLE ? 1 : 0;
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    if (!submit2_) {
        constexpr VkStructureType type = VK_STRUCTURE_TYPE_SUBMIT_INFO;
        const std::array<VkSubmitInfo, 3> batches{
            {{type, nullptr, 0, nullptr, nullptr, 1, &fill_},
             {type},
             {type, nullptr, semaphores, &frame.acquired, &stage, 1, &frame.commands, semaphores, &drawn}}};
        VISOR_GPU_SUBMIT(timed, 3, batches.data());
        return check(vkQueueSubmit(queue_, 3, batches.data(), frame.fence));
    }
    const VkCommandBufferSubmitInfo fill{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, fill_};
    const VkCommandBufferSubmitInfo draw{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, frame.commands};
    const VkSemaphoreSubmitInfo wait{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, frame.acquired, 0, stage};
    const VkSemaphoreSubmitInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, drawn, 0, stage};
    constexpr VkStructureType type = VK_STRUCTURE_TYPE_SUBMIT_INFO_2;
    const std::array<VkSubmitInfo2, 3> batches{{{type, nullptr, 0, 0, nullptr, 1, &fill},
                                                {type},
                                                {type, nullptr, 0, semaphores, &wait, 1, &draw, semaphores, &signal}}};
    VISOR_GPU_SUBMIT2(timed, 3, batches.data());
    check(vkQueueSubmit2(queue_, 3, batches.data(), frame.fence));
}

void Submitter::finish() const {
    for (const Frame& frame : frames_) {
        check(vkWaitForFences(device_, 1, &frame.fence, VK_TRUE, UINT64_MAX));
    }
}

}  // namespace game
