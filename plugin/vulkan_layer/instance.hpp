// The layer's state for a VkInstance. Making one does not start the recording, so a launcher that
// only asks about the GPUs is left alone.
#pragma once

#include <volk.h>

#include <string_view>
#include <unordered_map>

#include "plugin/vulkan_layer/handle_map.hpp"
#include "plugin/vulkan_layer/window.hpp"

namespace visor::layer {

struct Instance {
    // The next layer's function, which must be one of those that instance.cpp lists.
    template <typename Function>
    Function next(std::string_view name) const {
        return reinterpret_cast<Function>(next_functions.find(name)->second);
    }

    VkInstance handle{};
    PFN_vkGetInstanceProcAddr next_proc_addr{};
    std::unordered_map<std::string_view, PFN_vkVoidFunction> next_functions;
    bool has_properties2 = false;  // which the extensions that the layer wants depend on
    HandleMap<VkSurfaceKHR, Window> windows;
};

// For an instance or a physical device. Any thread.
Instance& instance_of(const void* handle);

// Instance::next in the shape of vkGetInstanceProcAddr. Null for a function that is not listed.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL next_instance_function(VkInstance instance, const char* name);

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                                               VkInstance* handle);

}  // namespace visor::layer
