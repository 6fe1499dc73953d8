// What the two public handles are: a device's timer, and a queue's place in it.
#pragma once

#include <deque>
#include <mutex>
#include <string_view>

#include "client/gpu/timer.hpp"
#include "client/vulkan/device.hpp"
#include "client/vulkan/queries.hpp"

struct VisorVulkanQueue {
    VisorVulkan& vulkan;
    VkQueue handle;
    std::uint32_t family;
    std::uint32_t number;  // the timer's
};

struct VisorVulkan {
    // `set_loader_data` is the layer's, or null for the game. Throws std::invalid_argument, which
    // names the bad setting.
    VisorVulkan(const VisorVulkanSettings& settings, PFN_vkSetDeviceLoaderData set_loader_data, visor::gpu::Sink& sink);
    VisorVulkan(const VisorVulkan&) = delete;
    VisorVulkan& operator=(const VisorVulkan&) = delete;
    ~VisorVulkan();

    // Any thread. Throws, with the cause, if the queue cannot be timed.
    VisorVulkanQueue& add_queue(VkQueue queue, std::uint32_t family, std::string_view name);
    // Why a family's queues cannot be timed, or null.
    const char* obstacle(std::uint32_t family) const;

    const visor::VulkanDevice device;
    // Null unless zones are also debug labels.
    const PFN_vkCmdBeginDebugUtilsLabelEXT begin_label;
    const PFN_vkCmdEndDebugUtilsLabelEXT end_label;
    visor::VulkanQueries queries;
    visor::gpu::Timer timer;

private:
    std::mutex mutex_;
    std::deque<VisorVulkanQueue> queues_;
};
