// The hooks for the calls in which a driver compiles shaders.
#include "client/instrumentation.hpp"
#include "plugin/vulkan_layer/device.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace visor::layer {
namespace {

template <typename Function, typename... Arguments>
VkResult compile(const char* call, std::uint32_t count, Function next, Arguments... arguments) {
    const VisorZone zone = begin_compilation_zone(call);
    if (count > 1) visor_zone_textf(zone, "%u at once", count);
    const VkResult result = next(arguments...);
    visor_zone_end(zone);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL create_shader_module(VkDevice device, const VkShaderModuleCreateInfo* info,
                                                    const VkAllocationCallbacks* allocator, VkShaderModule* module) {
    const auto next = device_of(device).functions.vkCreateShaderModule;
    return compile("vkCreateShaderModule", 1, next, device, info, allocator, module);
}

VKAPI_ATTR VkResult VKAPI_CALL create_shaders(VkDevice device, std::uint32_t count, const VkShaderCreateInfoEXT* infos,
                                              const VkAllocationCallbacks* allocator, VkShaderEXT* shaders) {
    const auto next = device_of(device).functions.vkCreateShadersEXT;
    return compile("vkCreateShadersEXT", count, next, device, count, infos, allocator, shaders);
}

VKAPI_ATTR VkResult VKAPI_CALL create_graphics_pipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                                                         const VkGraphicsPipelineCreateInfo* infos,
                                                         const VkAllocationCallbacks* allocator, VkPipeline* made) {
    const auto next = device_of(device).functions.vkCreateGraphicsPipelines;
    return compile("vkCreateGraphicsPipelines", count, next, device, cache, count, infos, allocator, made);
}

VKAPI_ATTR VkResult VKAPI_CALL create_compute_pipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                                                        const VkComputePipelineCreateInfo* infos,
                                                        const VkAllocationCallbacks* allocator, VkPipeline* made) {
    const auto next = device_of(device).functions.vkCreateComputePipelines;
    return compile("vkCreateComputePipelines", count, next, device, cache, count, infos, allocator, made);
}

VKAPI_ATTR VkResult VKAPI_CALL create_ray_pipelines(VkDevice device, VkDeferredOperationKHR deferred,
                                                    VkPipelineCache cache, std::uint32_t count,
                                                    const VkRayTracingPipelineCreateInfoKHR* infos,
                                                    const VkAllocationCallbacks* allocator, VkPipeline* made) {
    const auto next = device_of(device).functions.vkCreateRayTracingPipelinesKHR;
    return compile("vkCreateRayTracingPipelinesKHR", count, next, device, deferred, cache, count, infos, allocator,
                   made);
}

}  // namespace

PFN_vkVoidFunction compilation_hook(std::string_view name) {
    return find_hook(name, {{"vkCreateComputePipelines", create_compute_pipelines},
                            {"vkCreateGraphicsPipelines", create_graphics_pipelines},
                            {"vkCreateRayTracingPipelinesKHR", create_ray_pipelines},
                            {"vkCreateShaderModule", create_shader_module},
                            {"vkCreateShadersEXT", create_shaders}});
}

}  // namespace visor::layer
