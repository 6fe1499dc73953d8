// The next layer's functions for a device: volk's table, and those that it lacks.
#pragma once

#include "client/vulkan/device.hpp"

namespace visor::layer {

// Any may be null.
struct NextFunctions : VolkDeviceTable {
    explicit NextFunctions(const VulkanDevice& device) : VolkDeviceTable(device.table) {
        const auto load = [&]<typename Function>(Function& function, const char* name) {
            function = device.device_function<Function>(name);
            // Older loaders and layers count the calls of VK_EXT_debug_utils as the instance's.
            if (function == nullptr) function = device.instance_function<Function>(name);
        };
        load(vkCmdBeginDebugUtilsLabelEXT, "vkCmdBeginDebugUtilsLabelEXT");
        load(vkCmdBindShadersEXT, "vkCmdBindShadersEXT");
        load(vkCmdEndDebugUtilsLabelEXT, "vkCmdEndDebugUtilsLabelEXT");
        load(vkCmdEndRendering2EXT, "vkCmdEndRendering2EXT");
        load(vkCmdEndRendering2KHR, "vkCmdEndRendering2KHR");
        load(vkCmdExecuteGeneratedCommandsEXT, "vkCmdExecuteGeneratedCommandsEXT");
        load(vkCreateShadersEXT, "vkCreateShadersEXT");
        load(vkSetDebugUtilsObjectNameEXT, "vkSetDebugUtilsObjectNameEXT");
    }

    // These two are newer than the headers.
    using EndRendering2 = void(VKAPI_PTR*)(VkCommandBuffer, const void*);
    EndRendering2 vkCmdEndRendering2EXT{};
    EndRendering2 vkCmdEndRendering2KHR{};

    PFN_vkCmdBeginDebugUtilsLabelEXT vkCmdBeginDebugUtilsLabelEXT{};
    PFN_vkCmdBindShadersEXT vkCmdBindShadersEXT{};
    PFN_vkCmdEndDebugUtilsLabelEXT vkCmdEndDebugUtilsLabelEXT{};
    PFN_vkCmdExecuteGeneratedCommandsEXT vkCmdExecuteGeneratedCommandsEXT{};
    PFN_vkCreateShadersEXT vkCreateShadersEXT{};
    PFN_vkSetDebugUtilsObjectNameEXT vkSetDebugUtilsObjectNameEXT{};
};

}  // namespace visor::layer
