// All of d3d12.h and visor.hpp, and GPU zones that end with their scope: VISOR_GPU_ZONE(queue, list, name)
// and its _EX and _DYNAMIC forms. Needs C++17. The scope must close before the list does.
#pragma once

#include "d3d12.h"
#include "detail/gpu_zone.hpp"

#ifdef VISOR_ENABLE

template <>
struct visor::detail::GpuApi<VisorD3D12Queue> {
    using Commands = ID3D12GraphicsCommandList*;

    static VisorGpuZone begin(VisorD3D12Queue* queue, Commands commands, VisorSite* site) {
        return visor_d3d12_zone_begin(queue, commands, site);
    }
    static VisorGpuZone begin_dynamic(VisorD3D12Queue* queue, Commands commands, const char* name, size_t name_size,
                                      const char* function, const char* file, uint32_t line) {
        return visor_d3d12_zone_begin_dynamic(queue, commands, name, name_size, function, file, line);
    }
    static void end(VisorD3D12Queue* queue, Commands commands, VisorGpuZone zone) {
        visor_d3d12_zone_end(queue, commands, zone);
    }
};

#endif
