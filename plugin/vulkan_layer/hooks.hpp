// The Vulkan calls that the layer intercepts. Each file lists its own; all others bypass the layer.
#pragma once

#include <volk.h>

#include <initializer_list>
#include <string_view>

namespace visor::layer {

struct Hook {
    template <typename Function>
    Hook(std::string_view call, Function* replacement)
        : name(call), function(reinterpret_cast<PFN_vkVoidFunction>(replacement)) {}

    std::string_view name;
    PFN_vkVoidFunction function;
};

// Null if none has that name, here and below.
inline PFN_vkVoidFunction find_hook(std::string_view name, std::initializer_list<Hook> hooks) {
    for (const Hook& hook : hooks) {
        if (hook.name == name) return hook.function;
    }
    return nullptr;
}

// Calls on an instance or a physical device.
PFN_vkVoidFunction instance_hook(std::string_view name);
PFN_vkVoidFunction surface_hook(std::string_view name);

// Calls on a device or a queue.
PFN_vkVoidFunction device_hook(std::string_view name);
PFN_vkVoidFunction submit_hook(std::string_view name);
PFN_vkVoidFunction wait_hook(std::string_view name);
PFN_vkVoidFunction present_hook(std::string_view name);
PFN_vkVoidFunction object_hook(std::string_view name);
PFN_vkVoidFunction compilation_hook(std::string_view name);
PFN_vkVoidFunction memory_hook(std::string_view name);
PFN_vkVoidFunction pool_hook(std::string_view name);

// Commands.
PFN_vkVoidFunction command_hook(std::string_view name);
PFN_vkVoidFunction structure_hook(std::string_view name);

}  // namespace visor::layer
