// The hooks for submits: a CPU zone for the call, and a GPU zone for each batch.
#include "plugin/vulkan_layer/call_zone.hpp"
#include "plugin/vulkan_layer/device.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace visor::layer {
namespace {

constinit VisorSite submit_site = call_site("vkQueueSubmit");
constinit VisorSite submit2_site = call_site("vkQueueSubmit2");

template <auto function, VisorSite& site, typename Batch>
VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue handle, std::uint32_t count, const Batch* batches, VkFence fence) {
    const CallZone zone(site);
    Device& device = device_of(handle);
    repeat_memory_plots();
    const auto next = device.next.table.*function;
    Queue* const queue = device.queues.find(handle);
    if (queue == nullptr) return next(handle, count, batches, fence);
    return queue->submit(next, std::span(batches, count), fence, Work::game);
}

}  // namespace

PFN_vkVoidFunction submit_hook(std::string_view name) {
    using Table = VolkDeviceTable;
    return find_hook(name, {{"vkQueueSubmit", submit<&Table::vkQueueSubmit, submit_site, VkSubmitInfo>},
                            {"vkQueueSubmit2", submit<&Table::vkQueueSubmit2, submit2_site, VkSubmitInfo2>},
                            {"vkQueueSubmit2KHR", submit<&Table::vkQueueSubmit2KHR, submit2_site, VkSubmitInfo2>}});
}

}  // namespace visor::layer
