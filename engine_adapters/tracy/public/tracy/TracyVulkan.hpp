// Tracy's Vulkan zones, recorded by Visor. Include Vulkan's header, or volk's, first.
#pragma once

#include "Tracy.hpp"

#ifdef TRACY_ENABLE
#include "../visor_tracy/vulkan_context.hpp"
using TracyVkCtx = tracy::VkCtx*;
#else
using TracyVkCtx = void*;
#endif

#define VISOR_TRACY_VK_CONTEXT(gpu, device, queue, commands, ...) \
    VISOR_TRACY_OR(new tracy::VkCtx(tracy::detail::vk_functions(__VA_ARGS__), gpu, device, queue, commands), nullptr)

#ifdef TRACY_VK_USE_SYMBOL_TABLE
#define TracyVkContext(instance, gpu, device, queue, commands, of_instance, of_device) \
    VISOR_TRACY_VK_CONTEXT(gpu, device, queue, commands, instance, device, of_instance, of_device, false, false)
#define TracyVkContextCalibrated(instance, gpu, device, queue, commands, of_instance, of_device) \
    VISOR_TRACY_VK_CONTEXT(gpu, device, queue, commands, instance, device, of_instance, of_device, true, false)
#define TracyVkContextHostCalibrated(instance, gpu, device, of_instance, of_device) \
    VISOR_TRACY_VK_CONTEXT(gpu, device, nullptr, nullptr, instance, device, of_instance, of_device, true, true)
#else
#define TracyVkContext(gpu, device, queue, commands) \
    VISOR_TRACY_VK_CONTEXT(gpu, device, queue, commands, nullptr, nullptr, nullptr)
#define TracyVkContextCalibrated(gpu, device, queue, commands, domains, read_clock) \
    VISOR_TRACY_VK_CONTEXT(gpu, device, queue, commands, nullptr, domains, read_clock)
#define TracyVkContextHostCalibrated(gpu, device, host_reset, domains, read_clock) \
    VISOR_TRACY_VK_CONTEXT(gpu, device, nullptr, nullptr, host_reset, domains, read_clock)
#endif

#define TracyVkDestroy(context) VISOR_TRACY(delete (context);)
#define TracyVkContextName(context, name, size) VISOR_TRACY((context)->Name(name, size);)
#define TracyVkCollect(context, commands) VISOR_TRACY((context)->Collect(commands);)
#define TracyVkCollectHost(context) TracyVkCollect(context, VK_NULL_HANDLE)

#define TracyVkNamedZone(context, zone, commands, name, active) \
    VISOR_TRACY(VISOR_TRACY_GPU_ZONE(VkCtxScope, context, zone, commands, name, 0, TRACY_CALLSTACK, active);)
#define TracyVkZone(context, commands, name) \
    TracyVkNamedZone(context, TracyConcat(visor_gpu_zone_, __LINE__), commands, name, true)
#define TracyVkNamedZoneC(context, zone, commands, name, color, active) \
    VISOR_TRACY(VISOR_TRACY_GPU_ZONE(VkCtxScope, context, zone, commands, name, color, TRACY_CALLSTACK, active);)
#define TracyVkZoneC(context, commands, name, color) \
    TracyVkNamedZoneC(context, TracyConcat(visor_gpu_zone_, __LINE__), commands, name, color, true)
#define TracyVkZoneTransient(context, zone, commands, name, active) \
    VISOR_TRACY(VISOR_TRACY_GPU_TRANSIENT(VkCtxScope, context, zone, commands, name, TRACY_CALLSTACK, active);)
#define TracyVkNamedZoneS(context, zone, commands, name, depth, active) \
    VISOR_TRACY(VISOR_TRACY_GPU_ZONE(VkCtxScope, context, zone, commands, name, 0, depth, active);)
#define TracyVkZoneS(context, commands, name, depth) \
    TracyVkNamedZoneS(context, TracyConcat(visor_gpu_zone_, __LINE__), commands, name, depth, true)
#define TracyVkNamedZoneCS(context, zone, commands, name, color, depth, active) \
    VISOR_TRACY(VISOR_TRACY_GPU_ZONE(VkCtxScope, context, zone, commands, name, color, depth, active);)
#define TracyVkZoneCS(context, commands, name, color, depth) \
    TracyVkNamedZoneCS(context, TracyConcat(visor_gpu_zone_, __LINE__), commands, name, color, depth, true)
#define TracyVkZoneTransientS(context, zone, commands, name, depth, active) \
    VISOR_TRACY(VISOR_TRACY_GPU_TRANSIENT(VkCtxScope, context, zone, commands, name, depth, active);)
