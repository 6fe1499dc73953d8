// A game's Vulkan device and its functions, for the timer, the overlay's renderer and the layer.
#pragma once

#include <volk.h>
#include <vulkan/vk_layer.h>

#include <stdexcept>
#include <vector>

#include <visor/vulkan.h>

namespace visor {

// Immutable, so any thread may read it. Call Vulkan through `table`: volk's globals are never loaded.
struct VulkanDevice {
    VkInstance instance{};
    VkPhysicalDevice physical_device{};
    VkDevice handle{};
    PFN_vkGetInstanceProcAddr get_instance_proc_addr{};
    PFN_vkGetDeviceProcAddr get_device_proc_addr{};
    PFN_vkSetDeviceLoaderData set_loader_data{};  // null, except in the layer
    VolkDeviceTable table{};
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceMemoryProperties memory{};
    std::vector<VkQueueFamilyProperties> families;

    template <typename Function>
    Function instance_function(const char* name) const {
        return reinterpret_cast<Function>(get_instance_proc_addr(instance, name));
    }

    template <typename Function>
    Function device_function(const char* name) const {
        return reinterpret_cast<Function>(get_device_proc_addr(handle, name));
    }

    // A primary buffer that can be used from inside the layer too. Throws VulkanError.
    VkCommandBuffer allocate_commands(VkCommandPool pool) const;
};

struct VulkanError : std::runtime_error {
    VulkanError(const char* call, VkResult code);
    VkResult result;
};

// Throws VulkanError, which names `call`, if `result` is an error.
void check_vulkan(VkResult result, const char* call);

// Declares its GPU and driver as the machine's. Throws std::invalid_argument, which names the member that is missing.
VulkanDevice load_vulkan_device(const VisorVulkanSettings& settings, PFN_vkSetDeviceLoaderData set_loader_data);

// Valid until visor_vulkan_destroy.
const VulkanDevice& vulkan_device(const VisorVulkan& vulkan);

}  // namespace visor
