#include "tests/overlay/renderers/driver_spy.hpp"

#include <map>
#include <string_view>

namespace visor::test {
namespace {

DriverSpy spy;

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* host,
                  VkDeviceMemory* memory) {
    if (spy.out_of_memory) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    ++spy.allocations;
    return vkAllocateMemory(device, info, host, memory);
}

void release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* host) {
    --spy.allocations;
    vkFreeMemory(device, memory, host);
}

VkResult create_pipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                          const VkGraphicsPipelineCreateInfo* infos, const VkAllocationCallbacks* host,
                          VkPipeline* pipelines) {
    spy.pipelines += static_cast<int>(count);
    return vkCreateGraphicsPipelines(device, cache, count, infos, host, pipelines);
}

void destroy_pipeline(VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks* host) {
    --spy.pipelines;
    vkDestroyPipeline(device, pipeline, host);
}

// The renderer's indices follow its vertices in one buffer.
void bind_indices(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkIndexType type) {
    constexpr std::size_t vertex_bytes = 20;
    spy.vertices = offset / vertex_bytes;
    vkCmdBindIndexBuffer(commands, buffer, offset, type);
}

template <auto& Real, typename... Arguments>
VkResult count_wait(Arguments... arguments) {
    ++spy.waits;
    return Real(arguments...);
}

template <typename Function>
PFN_vkVoidFunction erased(Function function) {
    return reinterpret_cast<PFN_vkVoidFunction>(function);
}

}  // namespace

DriverSpy& driver_spy() {
    return spy;
}

PFN_vkVoidFunction spying_device_proc_addr(VkDevice device, const char* name) {
    static const std::map<std::string_view, PFN_vkVoidFunction> watched{
        {"vkAllocateMemory", erased(allocate)},
        {"vkFreeMemory", erased(release)},
        {"vkCreateGraphicsPipelines", erased(create_pipelines)},
        {"vkDestroyPipeline", erased(destroy_pipeline)},
        {"vkCmdBindIndexBuffer", erased(bind_indices)},
        {"vkDeviceWaitIdle", erased<PFN_vkDeviceWaitIdle>(count_wait<vkDeviceWaitIdle>)},
        {"vkQueueWaitIdle", erased<PFN_vkQueueWaitIdle>(count_wait<vkQueueWaitIdle>)},
        {"vkWaitForFences", erased<PFN_vkWaitForFences>(count_wait<vkWaitForFences>)},
        {"vkQueueSubmit", erased<PFN_vkQueueSubmit>(count_wait<vkQueueSubmit>)},
    };
    // Not through volk's global, which is this very function while a table is being filled.
    static const auto real = reinterpret_cast<PFN_vkGetDeviceProcAddr>(
        vkGetInstanceProcAddr(volkGetLoadedInstance(), "vkGetDeviceProcAddr"));
    const auto found = watched.find(name);
    return found != watched.end() ? found->second : real(device, name);
}

}  // namespace visor::test
