// GPU zones that end with their scope, on any API. Not for direct use.
#pragma once

#include "../visor.hpp"
#include "gpu_zone.h"

#ifdef VISOR_ENABLE

#include <string_view>

namespace visor::detail {

// For each API's queue: the type Commands, and the calls begin, begin_dynamic and end.
template <typename Queue>
struct GpuApi;

template <typename Queue>
class ScopedGpuZone {
    using Api = GpuApi<Queue>;
    using Commands = typename Api::Commands;

public:
    // A null site is one that was compiled out.
    ScopedGpuZone(Queue* queue, Commands commands, VisorSite* site) noexcept
        : queue_(queue), commands_(commands), zone_(site != nullptr ? Api::begin(queue, commands, site) : 0) {}

    ScopedGpuZone(Queue* queue, Commands commands, std::string_view name, const char* function, const char* file,
                  uint32_t line) noexcept
        : queue_(queue),
          commands_(commands),
          zone_(Api::begin_dynamic(queue, commands, name.data(), name.size(), function, file, line)) {}

    ScopedGpuZone(Queue* queue, Commands commands, const char* name, const char* function, const char* file,
                  uint32_t line) noexcept
        : ScopedGpuZone(queue, commands, std::string_view(name != nullptr ? name : ""), function, file, line) {}

    ScopedGpuZone(const ScopedGpuZone&) = delete;
    ScopedGpuZone& operator=(const ScopedGpuZone&) = delete;

    ~ScopedGpuZone() {
        if (zone_ != 0) Api::end(queue_, commands_, zone_);
    }

private:
    Queue* queue_;
    Commands commands_;
    VisorGpuZone zone_;
};

}  // namespace visor::detail

#define VISOR_DETAIL_GPU_SITE VISOR_DETAIL_JOIN(visor_gpu_site_at_, __LINE__)
#define VISOR_DETAIL_GPU_SCOPE const ::visor::detail::ScopedGpuZone VISOR_DETAIL_JOIN(visor_gpu_zone_at_, __LINE__)

#define VISOR_GPU_ZONE_EX(queue, commands, name, color, category)       \
    VISOR_DETAIL_SITE(VISOR_DETAIL_GPU_SITE, name, color, category, 0); \
    VISOR_DETAIL_GPU_SCOPE(queue, commands, VISOR_DETAIL_IS_COMPILED_IN(category) ? &VISOR_DETAIL_GPU_SITE : nullptr)

// `name` is a C string, a std::string or a std::string_view.
#define VISOR_GPU_ZONE_DYNAMIC(queue, commands, name) \
    VISOR_DETAIL_GPU_SCOPE(queue, commands, name, __func__, __FILE__, __LINE__)

#else

#define VISOR_GPU_ZONE_EX(queue, commands, name, color, category) ((void)0)
#define VISOR_GPU_ZONE_DYNAMIC(queue, commands, name) ((void)0)

#endif

#define VISOR_GPU_ZONE(queue, commands, name) VISOR_GPU_ZONE_EX(queue, commands, name, 0, 0)
