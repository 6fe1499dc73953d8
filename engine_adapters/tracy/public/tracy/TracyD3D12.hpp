// Tracy's Direct3D 12 zones, recorded by Visor.
#pragma once

#include "Tracy.hpp"

#ifdef TRACY_ENABLE
#include "../visor_tracy/d3d12_context.hpp"
using TracyD3D12Ctx = tracy::D3D12QueueCtx*;
#else
using TracyD3D12Ctx = void*;
#endif

#define TracyD3D12Context(device, queue) VISOR_TRACY_OR(new tracy::D3D12QueueCtx(device, queue), nullptr)
#define TracyD3D12Destroy(context) VISOR_TRACY(delete (context);)
#define TracyD3D12ContextName(context, name, size) VISOR_TRACY((context)->Name(name, size);)
#define TracyD3D12NewFrame(context) VISOR_TRACY(static_cast<void>(context);)
#define TracyD3D12Collect(context) VISOR_TRACY((context)->Collect();)

#define TracyD3D12NamedZone(context, zone, commands, name, active) \
    VISOR_TRACY(VISOR_TRACY_GPU_ZONE(D3D12ZoneScope, context, zone, commands, name, 0, TRACY_CALLSTACK, active);)
#define TracyD3D12Zone(context, commands, name) \
    TracyD3D12NamedZone(context, TracyConcat(visor_gpu_zone_, __LINE__), commands, name, true)
#define TracyD3D12NamedZoneC(context, zone, commands, name, color, active) \
    VISOR_TRACY(VISOR_TRACY_GPU_ZONE(D3D12ZoneScope, context, zone, commands, name, color, TRACY_CALLSTACK, active);)
#define TracyD3D12ZoneC(context, commands, name, color) \
    TracyD3D12NamedZoneC(context, TracyConcat(visor_gpu_zone_, __LINE__), commands, name, color, true)
#define TracyD3D12ZoneTransient(context, zone, commands, name, active) \
    VISOR_TRACY(VISOR_TRACY_GPU_TRANSIENT(D3D12ZoneScope, context, zone, commands, name, TRACY_CALLSTACK, active);)
#define TracyD3D12NamedZoneS(context, zone, commands, name, depth, active) \
    VISOR_TRACY(VISOR_TRACY_GPU_ZONE(D3D12ZoneScope, context, zone, commands, name, 0, depth, active);)
#define TracyD3D12ZoneS(context, commands, name, depth) \
    TracyD3D12NamedZoneS(context, TracyConcat(visor_gpu_zone_, __LINE__), commands, name, depth, true)
#define TracyD3D12NamedZoneCS(context, zone, commands, name, color, depth, active) \
    VISOR_TRACY(VISOR_TRACY_GPU_ZONE(D3D12ZoneScope, context, zone, commands, name, color, depth, active);)
#define TracyD3D12ZoneCS(context, commands, name, color, depth) \
    TracyD3D12NamedZoneCS(context, TracyConcat(visor_gpu_zone_, __LINE__), commands, name, color, depth, true)
#define TracyD3D12ZoneTransientS(context, zone, commands, name, depth, active) \
    VISOR_TRACY(VISOR_TRACY_GPU_TRANSIENT(D3D12ZoneScope, context, zone, commands, name, depth, active);)
