// The layer's state for a VkDevice.
#pragma once

#include <memory>

#include "client/vulkan/device.hpp"
#include "plugin/vulkan_layer/command_pools.hpp"
#include "plugin/vulkan_layer/device_memory.hpp"
#include "plugin/vulkan_layer/handle_map.hpp"
#include "plugin/vulkan_layer/instance.hpp"
#include "plugin/vulkan_layer/painter.hpp"
#include "plugin/vulkan_layer/queue.hpp"
#include "plugin/vulkan_layer/swapchain.hpp"

namespace visor::layer {

// The device must be idle when this is destroyed.
struct Device {
    Device(Instance& owner, const VisorVulkanSettings& settings, PFN_vkSetDeviceLoaderData set_loader_data,
           bool of_several_gpus);

    Instance& instance;
    const VulkanDevice next;  // its functions are the next layer's
    const NextFunctions functions;
    const bool is_group;  // of several GPUs, which the layer neither times nor draws on
    const std::unique_ptr<VisorVulkan, void (*)(VisorVulkan*)> timer;  // may be null
    Objects objects;
    DeviceMemory memory;
    HandleMap<VkCommandPool, CommandPool> pools;
    HandleMap<VkQueue, Queue> queues;
    Painter painter;
    HandleMap<VkSwapchainKHR, Swapchain> swapchains;
};

// For a device or a queue. Any thread.
Device& device_of(const void* handle);

VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo* info,
                                             const VkAllocationCallbacks* allocator, VkDevice* handle);

}  // namespace visor::layer
