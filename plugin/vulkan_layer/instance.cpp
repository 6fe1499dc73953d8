#include "plugin/vulkan_layer/instance.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "client/log.hpp"
#include "plugin/vulkan_layer/chain.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace visor::layer {
namespace {

// They are looked up during vkCreateInstance. Later, the loader answers the last layer with the
// functions at the top of the chain.
constexpr std::array next_names{
    "vkCmdBeginDebugUtilsLabelEXT",
    "vkCmdEndDebugUtilsLabelEXT",
    "vkCreateWaylandSurfaceKHR",
    "vkCreateWin32SurfaceKHR",
    "vkCreateXcbSurfaceKHR",
    "vkCreateXlibSurfaceKHR",
    "vkDestroyInstance",
    "vkDestroySurfaceKHR",
    "vkEnumerateDeviceExtensionProperties",
    "vkGetPhysicalDeviceFormatProperties",
    "vkGetPhysicalDeviceMemoryProperties",
    "vkGetPhysicalDeviceProperties",
    "vkGetPhysicalDeviceQueueFamilyProperties",
    "vkSetDebugUtilsObjectNameEXT",
};

// Never destroyed, since a game may use Vulkan during exit.
HandleMap<DispatchKey, Instance>& instances() {
    static auto* const all = new HandleMap<DispatchKey, Instance>;
    return *all;
}

bool enables_properties2(const VkInstanceCreateInfo& info) {
    if (info.pApplicationInfo != nullptr && info.pApplicationInfo->apiVersion >= VK_API_VERSION_1_1) return true;
    return std::ranges::count(std::span(info.ppEnabledExtensionNames, info.enabledExtensionCount),
                              std::string_view(VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME)) != 0;
}

bool add_instance(VkInstance handle, const VkInstanceCreateInfo& info, PFN_vkGetInstanceProcAddr next_proc_addr) {
    auto instance = std::make_unique<Instance>();
    instance->handle = handle;
    instance->next_proc_addr = next_proc_addr;
    instance->has_properties2 = enables_properties2(info);
    for (const char* name : next_names) {
        instance->next_functions[name] = next_proc_addr(handle, name);
    }
    instances().add(dispatch_key(handle), std::move(instance));
    return true;
}

VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator) {
    if (handle == VK_NULL_HANDLE) return;
    instances().take(dispatch_key(handle))->next<PFN_vkDestroyInstance>("vkDestroyInstance")(handle, allocator);
}

VKAPI_ATTR void VKAPI_CALL destroy_surface(VkInstance handle, VkSurfaceKHR surface,
                                           const VkAllocationCallbacks* allocator) {
    Instance& instance = instance_of(handle);
    if (const auto window = instance.windows.take(surface)) stop_listening_to(*window);
    instance.next<PFN_vkDestroySurfaceKHR>("vkDestroySurfaceKHR")(handle, surface, allocator);
}

}  // namespace

Instance& instance_of(const void* handle) {
    return *instances().find(dispatch_key(handle));
}

PFN_vkVoidFunction next_instance_function(VkInstance instance, const char* name) {
    const auto& functions = instance_of(instance).next_functions;
    const auto found = functions.find(name);
    return found != functions.end() ? found->second : nullptr;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator, VkInstance* handle) {
    auto* const link = find_loader_info<VkLayerInstanceCreateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    if (link == nullptr) return VK_ERROR_INITIALIZATION_FAILED;
    const PFN_vkGetInstanceProcAddr next_proc_addr = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    const auto create = reinterpret_cast<PFN_vkCreateInstance>(next_proc_addr(VK_NULL_HANDLE, "vkCreateInstance"));
    const VkResult result = create(info, allocator, handle);
    if (result != VK_SUCCESS || guarded([&] { return add_instance(*handle, *info, next_proc_addr); })) return result;
    reinterpret_cast<PFN_vkDestroyInstance>(next_proc_addr(*handle, "vkDestroyInstance"))(*handle, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

PFN_vkVoidFunction instance_hook(std::string_view name) {
    return find_hook(name, {{"vkDestroyInstance", destroy_instance}, {"vkDestroySurfaceKHR", destroy_surface}});
}

}  // namespace visor::layer
