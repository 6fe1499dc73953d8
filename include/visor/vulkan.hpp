// All of vulkan.h and visor.hpp, and GPU zones that end with their scope. Needs C++17.
// The scope must close before vkEndCommandBuffer.
#pragma once

#include "visor.hpp"
#include "vulkan.h"

#ifdef VISOR_ENABLE

#include <string_view>

namespace visor::detail {

class ScopedGpuZone {
public:
    // A null site is one that was compiled out.
    ScopedGpuZone(VisorVulkanQueue* queue, VkCommandBuffer commands, VisorSite* site) noexcept
        : queue_(queue),
          commands_(commands),
          zone_(site != nullptr ? visor_vulkan_zone_begin(queue, commands, site) : 0) {}

    ScopedGpuZone(VisorVulkanQueue* queue, VkCommandBuffer commands, std::string_view name, const char* function,
                  const char* file, uint32_t line) noexcept
        : queue_(queue),
          commands_(commands),
          zone_(visor_vulkan_zone_begin_dynamic(queue, commands, name.data(), name.size(), function, file, line)) {}

    ScopedGpuZone(VisorVulkanQueue* queue, VkCommandBuffer commands, const char* name, const char* function,
                  const char* file, uint32_t line) noexcept
        : ScopedGpuZone(queue, commands, std::string_view(name != nullptr ? name : ""), function, file, line) {}

    ScopedGpuZone(const ScopedGpuZone&) = delete;
    ScopedGpuZone& operator=(const ScopedGpuZone&) = delete;

    ~ScopedGpuZone() {
        if (zone_ != 0) visor_vulkan_zone_end(queue_, commands_, zone_);
    }

private:
    VisorVulkanQueue* queue_;
    VkCommandBuffer commands_;
    VisorGpuZone zone_;
};

}  // namespace visor::detail

#define VISOR_DETAIL_GPU_SITE VISOR_DETAIL_JOIN(visor_gpu_site_at_, __LINE__)
#define VISOR_DETAIL_GPU_SCOPE const ::visor::detail::ScopedGpuZone VISOR_DETAIL_JOIN(visor_gpu_zone_at_, __LINE__)

#define VISOR_GPU_ZONE_EX(queue, commands, name, color, category)       \
    VISOR_DETAIL_SITE(VISOR_DETAIL_GPU_SITE, name, color, category, 0); \
    VISOR_DETAIL_GPU_SCOPE(queue, commands,                             \
                           (category) == 0 || (VISOR_CATEGORIES & (category)) != 0 ? &VISOR_DETAIL_GPU_SITE : nullptr)

// `name` is a C string, a std::string or a std::string_view.
#define VISOR_GPU_ZONE_DYNAMIC(queue, commands, name) \
    VISOR_DETAIL_GPU_SCOPE(queue, commands, name, __func__, __FILE__, __LINE__)

#else

#define VISOR_GPU_ZONE_EX(queue, commands, name, color, category) ((void)0)
#define VISOR_GPU_ZONE_DYNAMIC(queue, commands, name) ((void)0)

#endif

#define VISOR_GPU_ZONE(queue, commands, name) VISOR_GPU_ZONE_EX(queue, commands, name, 0, 0)
