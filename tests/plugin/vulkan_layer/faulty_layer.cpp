// A layer below Visor's that gives the driver one fault, for a game with one instance and one device.
// FAULT names a vkCreate call that fails, or is "no-graphics", "no-timestamps" or "no-extensions".
#include <cstdlib>
#include <span>

#include "plugin/vulkan_layer/chain.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace {

using namespace visor::layer;

PFN_vkGetInstanceProcAddr next_instance_proc_addr;
PFN_vkGetDeviceProcAddr next_device_proc_addr;
PFN_vkCreateDevice next_create_device;
PFN_vkGetPhysicalDeviceQueueFamilyProperties next_get_families;

bool is_fault(std::string_view name) {
    const char* const fault = std::getenv("FAULT");
    return fault != nullptr && name == fault;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator, VkInstance* made) {
    auto* const link = find_loader_info<VkLayerInstanceCreateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    next_instance_proc_addr = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(
        next_instance_proc_addr(VK_NULL_HANDLE, "vkCreateInstance"))(info, allocator, made);
    if (result != VK_SUCCESS) return result;
    next_create_device = reinterpret_cast<PFN_vkCreateDevice>(next_instance_proc_addr(*made, "vkCreateDevice"));
    next_get_families = reinterpret_cast<PFN_vkGetPhysicalDeviceQueueFamilyProperties>(
        next_instance_proc_addr(*made, "vkGetPhysicalDeviceQueueFamilyProperties"));
    return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* made) {
    auto* const link = find_loader_info<VkLayerDeviceCreateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
    next_device_proc_addr = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    // The test game asks for one itself: the swapchain.
    if (is_fault("no-extensions") && info->enabledExtensionCount > 1) return VK_ERROR_EXTENSION_NOT_PRESENT;
    return next_create_device(physical, info, allocator, made);
}

void get_families(VkPhysicalDevice physical, std::uint32_t* count, VkQueueFamilyProperties* families) {
    next_get_families(physical, count, families);
    for (VkQueueFamilyProperties& family : std::span(families, families != nullptr ? *count : 0)) {
        if (is_fault("no-graphics")) family.queueFlags &= ~VK_QUEUE_GRAPHICS_BIT;
        if (is_fault("no-timestamps")) family.timestampValidBits = 0;
    }
}

VkResult offer_only_swapchains(VkPhysicalDevice /*physical*/, const char* /*layer*/, std::uint32_t* count,
                               VkExtensionProperties* offered) {
    if (offered != nullptr) *offered = {VK_KHR_SWAPCHAIN_EXTENSION_NAME, VK_KHR_SWAPCHAIN_SPEC_VERSION};
    *count = 1;
    return VK_SUCCESS;
}

// The caller passes arguments and clears them away, so one function serves for every call.
VkResult fail() {
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

PFN_vkVoidFunction get_device_proc_addr(VkDevice device, const char* name) {
    if (is_fault(name)) return reinterpret_cast<PFN_vkVoidFunction>(fail);
    const auto own = find_hook(name, {{"vkGetDeviceProcAddr", get_device_proc_addr}});
    return own != nullptr ? own : next_device_proc_addr(device, name);
}

PFN_vkVoidFunction get_instance_proc_addr(VkInstance instance, const char* name) {
    if (is_fault("no-extensions") && std::string_view(name) == "vkEnumerateDeviceExtensionProperties") {
        return reinterpret_cast<PFN_vkVoidFunction>(offer_only_swapchains);
    }
    const auto own = find_hook(name, {{"vkGetInstanceProcAddr", get_instance_proc_addr},
                                      {"vkCreateInstance", create_instance},
                                      {"vkCreateDevice", create_device},
                                      {"vkGetPhysicalDeviceQueueFamilyProperties", get_families}});
    return own != nullptr || instance == VK_NULL_HANDLE ? own : next_instance_proc_addr(instance, name);
}

}  // namespace

extern "C" __attribute__((visibility("default"))) VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* pVersionStruct) {
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_proc_addr;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_proc_addr;
    return VK_SUCCESS;
}
