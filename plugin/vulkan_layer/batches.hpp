// What differs between the batches of vkQueueSubmit and those of vkQueueSubmit2.
#pragma once

#include <span>
#include <vector>

#include "plugin/vulkan_layer/chain.hpp"

namespace visor::layer {

inline std::span<const VkCommandBuffer> buffers_of(const VkSubmitInfo& batch) {
    return {batch.pCommandBuffers, batch.commandBufferCount};
}

inline std::span<const VkCommandBufferSubmitInfo> buffers_of(const VkSubmitInfo2& batch) {
    return {batch.pCommandBufferInfos, batch.commandBufferInfoCount};
}

inline VkCommandBuffer handle_of(VkCommandBuffer commands) {
    return commands;
}

inline VkCommandBuffer handle_of(const VkCommandBufferSubmitInfo& info) {
    return info.commandBuffer;
}

inline void set_buffers(VkSubmitInfo& batch, std::span<const VkCommandBuffer> buffers) {
    batch.pCommandBuffers = buffers.data();
    batch.commandBufferCount = static_cast<std::uint32_t>(buffers.size());
}

inline void set_buffers(VkSubmitInfo2& batch, std::span<const VkCommandBufferSubmitInfo> buffers) {
    batch.pCommandBufferInfos = buffers.data();
    batch.commandBufferInfoCount = static_cast<std::uint32_t>(buffers.size());
}

inline void append(std::vector<VkCommandBuffer>& buffers, VkCommandBuffer commands) {
    buffers.push_back(commands);
}

inline void append(std::vector<VkCommandBufferSubmitInfo>& buffers, VkCommandBuffer commands) {
    buffers.push_back({.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = commands});
}

// A protected batch may hold no query, and device masks must be as many as the buffers.
inline bool can_have_zone(const VkSubmitInfo& batch) {
    const auto* const protection =
        find_in_chain<VkProtectedSubmitInfo>(batch.pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
    return batch.commandBufferCount != 0 && (protection == nullptr || protection->protectedSubmit == VK_FALSE) &&
           find_in_chain<VkDeviceGroupSubmitInfo>(batch.pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO) == nullptr;
}

inline bool can_have_zone(const VkSubmitInfo2& batch) {
    return batch.commandBufferInfoCount != 0 && (batch.flags & VK_SUBMIT_PROTECTED_BIT) == 0;
}

// Calls `visit(semaphore, value, signals)` for the waits and then the signals.
template <typename Visit>
void visit_semaphores(const VkSubmitInfo& batch, Visit visit) {
    const auto* const given =
        find_in_chain<VkTimelineSemaphoreSubmitInfo>(batch.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    const VkTimelineSemaphoreSubmitInfo values = given != nullptr ? *given : VkTimelineSemaphoreSubmitInfo{};
    for (std::uint32_t index = 0; index < batch.waitSemaphoreCount; ++index) {
        const bool has_value = index < values.waitSemaphoreValueCount && values.pWaitSemaphoreValues != nullptr;
        visit(batch.pWaitSemaphores[index], has_value ? values.pWaitSemaphoreValues[index] : 0, false);
    }
    for (std::uint32_t index = 0; index < batch.signalSemaphoreCount; ++index) {
        const bool has_value = index < values.signalSemaphoreValueCount && values.pSignalSemaphoreValues != nullptr;
        visit(batch.pSignalSemaphores[index], has_value ? values.pSignalSemaphoreValues[index] : 0, true);
    }
}

template <typename Visit>
void visit_semaphores(const VkSubmitInfo2& batch, Visit visit) {
    for (const VkSemaphoreSubmitInfo& wait : std::span(batch.pWaitSemaphoreInfos, batch.waitSemaphoreInfoCount)) {
        visit(wait.semaphore, wait.value, false);
    }
    for (const VkSemaphoreSubmitInfo& signal : std::span(batch.pSignalSemaphoreInfos, batch.signalSemaphoreInfoCount)) {
        visit(signal.semaphore, signal.value, true);
    }
}

}  // namespace visor::layer
