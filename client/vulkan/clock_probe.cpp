#include "client/vulkan/clock_probe.hpp"

#include "client/clock.hpp"
#include "client/vulkan/device_object.hpp"
#include "client/vulkan/reset_queue.hpp"

namespace visor {

std::vector<ClockProbe> probe_clock(const VulkanDevice& device, VkQueue queue, std::uint32_t family) {
    if (!ResetQueue::supports(device.families[family])) {
        throw std::runtime_error("a queue with neither graphics nor compute cannot be resynchronised");
    }
    const VolkDeviceTable& vk = device.table;
    const DeviceObject<VkQueryPool> queries(
        device.handle, vk.vkCreateQueryPool, vk.vkDestroyQueryPool,
        VkQueryPoolCreateInfo{
            .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 1},
        "vkCreateQueryPool");
    const DeviceObject<VkCommandPool> pool(
        device.handle, vk.vkCreateCommandPool, vk.vkDestroyCommandPool,
        VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family},
        "vkCreateCommandPool");
    const VkCommandBuffer commands = device.allocate_commands(pool.get());
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check_vulkan(vk.vkBeginCommandBuffer(commands, &begin), "vkBeginCommandBuffer");
    vk.vkCmdResetQueryPool(commands, queries.get(), 0, 1);
    vk.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries.get(), 0);
    check_vulkan(vk.vkEndCommandBuffer(commands), "vkEndCommandBuffer");

    // The first waits behind the game's work, and any may be preempted.
    std::vector<ClockProbe> probes(8);
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    for (ClockProbe& probe : probes) {
        probe.before = read_os_time();
        check_vulkan(vk.vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
        check_vulkan(vk.vkQueueWaitIdle(queue), "vkQueueWaitIdle");
        probe.after = read_os_time();
        check_vulkan(
            vk.vkGetQueryPoolResults(device.handle, queries.get(), 0, 1, sizeof probe.timestamp, &probe.timestamp,
                                     sizeof probe.timestamp, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
            "vkGetQueryPoolResults");
    }
    return probes;
}

}  // namespace visor
