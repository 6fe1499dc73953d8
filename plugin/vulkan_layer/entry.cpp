// Where the Vulkan loader enters the layer, and how each call finds its hook.
#include "plugin/vulkan_layer/device.hpp"
#include "plugin/vulkan_layer/first_copy.hpp"
#include "plugin/vulkan_layer/hooks.hpp"
#include "plugin/vulkan_layer/instance.hpp"

namespace visor::layer {
namespace {

constexpr std::uint32_t interface_version = 2;

// Games test for a feature by asking for its function, so a call that the driver lacks has no hook.
PFN_vkVoidFunction hook_or_next(std::string_view name, PFN_vkVoidFunction next,
                                std::initializer_list<PFN_vkVoidFunction (*)(std::string_view)> lists) {
    if (next == nullptr) return nullptr;
    for (const auto list : lists) {
        if (const PFN_vkVoidFunction hook = list(name)) return hook;
    }
    return next;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device, const char* name) {
    if (const auto own = find_hook(name, {{"vkGetDeviceProcAddr", get_device_proc_addr}})) return own;
    const PFN_vkVoidFunction next = device_of(device).next.get_device_proc_addr(device, name);
    return hook_or_next(name, next,
                        {device_hook, submit_hook, wait_hook, present_hook, object_hook, compilation_hook, memory_hook,
                         pool_hook, command_hook, structure_hook});
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance instance, const char* name) {
    const auto own = find_hook(name, {{"vkGetInstanceProcAddr", get_instance_proc_addr},
                                      {"vkGetDeviceProcAddr", get_device_proc_addr},
                                      {"vkCreateInstance", create_instance},
                                      {"vkCreateDevice", create_device}});
    if (own != nullptr || instance == VK_NULL_HANDLE) return own;
    const PFN_vkVoidFunction next = instance_of(instance).next_proc_addr(instance, name);
    // Older loaders ask here for the device's calls of VK_EXT_debug_utils.
    if (std::string_view(name).find("DebugUtils") != std::string_view::npos) {
        return hook_or_next(name, next, {object_hook, structure_hook});
    }
    return hook_or_next(name, next, {instance_hook, surface_hook});
}

}  // namespace
}  // namespace visor::layer

// The manifest gives this name to vkNegotiateLoaderLayerInterfaceVersion.
extern "C" VISOR_API VKAPI_ATTR VkResult VKAPI_CALL visor_layer_negotiate(VkNegotiateLayerInterface* terms) {
    using namespace visor::layer;
    // The game's zones go to its own copy, so that one is the layer too and there is one recording.
    if (void* const earlier = function_of_earlier_copy(__func__)) {
        return reinterpret_cast<PFN_vkNegotiateLoaderLayerInterfaceVersion>(earlier)(terms);
    }
    if (terms->loaderLayerInterfaceVersion < interface_version) return VK_ERROR_INITIALIZATION_FAILED;
    terms->loaderLayerInterfaceVersion = interface_version;
    terms->pfnGetInstanceProcAddr = get_instance_proc_addr;
    terms->pfnGetDeviceProcAddr = get_device_proc_addr;
    terms->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
