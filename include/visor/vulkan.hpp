// All of vulkan.h and visor.hpp, and GPU zones that end with their scope: VISOR_GPU_ZONE(queue, commands, name)
// and its _EX and _DYNAMIC forms. Needs C++17. The scope must close before vkEndCommandBuffer.
#pragma once

#include "detail/gpu_zone.hpp"
#include "vulkan.h"

#ifdef VISOR_ENABLE

template <>
struct visor::detail::GpuApi<VisorVulkanQueue> {
    using Commands = VkCommandBuffer;

    static VisorGpuZone begin(VisorVulkanQueue* queue, Commands commands, VisorSite* site) {
        return visor_vulkan_zone_begin(queue, commands, site);
    }
    static VisorGpuZone begin_dynamic(VisorVulkanQueue* queue, Commands commands, const char* name, size_t name_size,
                                      const char* function, const char* file, uint32_t line) {
        return visor_vulkan_zone_begin_dynamic(queue, commands, name, name_size, function, file, line);
    }
    static void end(VisorVulkanQueue* queue, Commands commands, VisorGpuZone zone) {
        visor_vulkan_zone_end(queue, commands, zone);
    }
};

#endif
