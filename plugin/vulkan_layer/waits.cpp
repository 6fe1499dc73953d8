// The hooks for calls that wait for the GPU or the display. Their zones do not count as the CPU's
// work. With a timeout of 0 a call has none, since a game may poll a million times a second.
#include "client/recorder.hpp"
#include "plugin/vulkan_layer/call_zone.hpp"
#include "plugin/vulkan_layer/device.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace visor::layer {
namespace {

// A program that has yet to submit or present may be a launcher, which must not start a recording.
bool is_wait(std::uint64_t timeout = UINT64_MAX) {
    return timeout != 0 && !is_unused();
}

const VolkDeviceTable& next_of(const void* handle) {
    return device_of(handle).next.table;
}

VKAPI_ATTR VkResult VKAPI_CALL wait_for_fences(VkDevice device, std::uint32_t count, const VkFence* fences,
                                               VkBool32 all, std::uint64_t timeout) {
    static constinit VisorSite site = call_site("vkWaitForFences", VISOR_SITE_WAITING);
    const CallZone zone(site, is_wait(timeout));
    return next_of(device).vkWaitForFences(device, count, fences, all, timeout);
}

template <auto function>
VKAPI_ATTR VkResult VKAPI_CALL wait_semaphores(VkDevice device, const VkSemaphoreWaitInfo* info,
                                               std::uint64_t timeout) {
    static constinit VisorSite site = call_site("vkWaitSemaphores", VISOR_SITE_WAITING);
    const CallZone zone(site, is_wait(timeout));
    return (next_of(device).*function)(device, info, timeout);
}

VKAPI_ATTR VkResult VKAPI_CALL queue_wait_idle(VkQueue queue) {
    static constinit VisorSite site = call_site("vkQueueWaitIdle", VISOR_SITE_WAITING);
    const CallZone zone(site, is_wait());
    return next_of(queue).vkQueueWaitIdle(queue);
}

VKAPI_ATTR VkResult VKAPI_CALL device_wait_idle(VkDevice handle) {
    static constinit VisorSite site = call_site("vkDeviceWaitIdle", VISOR_SITE_WAITING);
    const CallZone zone(site, is_wait());
    const Device& device = device_of(handle);
    const VkResult result = device.next.table.vkDeviceWaitIdle(handle);
    // Many games do this last, and exit without destroying the device.
    visor_vulkan_collect(device.timer.get());
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL acquire(VkDevice device, VkSwapchainKHR swapchain, std::uint64_t timeout,
                                       VkSemaphore semaphore, VkFence fence, std::uint32_t* image) {
    static constinit VisorSite site = call_site("vkAcquireNextImageKHR", VISOR_SITE_WAITING);
    const CallZone zone(site, is_wait(timeout));
    return next_of(device).vkAcquireNextImageKHR(device, swapchain, timeout, semaphore, fence, image);
}

VKAPI_ATTR VkResult VKAPI_CALL acquire2(VkDevice device, const VkAcquireNextImageInfoKHR* info, std::uint32_t* image) {
    static constinit VisorSite site = call_site("vkAcquireNextImage2KHR", VISOR_SITE_WAITING);
    const CallZone zone(site, is_wait(info->timeout));
    return next_of(device).vkAcquireNextImage2KHR(device, info, image);
}

VKAPI_ATTR VkResult VKAPI_CALL wait_for_present(VkDevice device, VkSwapchainKHR swapchain, std::uint64_t id,
                                                std::uint64_t timeout) {
    static constinit VisorSite site = call_site("vkWaitForPresentKHR", VISOR_SITE_WAITING);
    const CallZone zone(site, is_wait(timeout));
    return next_of(device).vkWaitForPresentKHR(device, swapchain, id, timeout);
}

}  // namespace

PFN_vkVoidFunction wait_hook(std::string_view name) {
    return find_hook(name, {{"vkWaitForFences", wait_for_fences},
                            {"vkWaitSemaphores", wait_semaphores<&VolkDeviceTable::vkWaitSemaphores>},
                            {"vkWaitSemaphoresKHR", wait_semaphores<&VolkDeviceTable::vkWaitSemaphoresKHR>},
                            {"vkQueueWaitIdle", queue_wait_idle},
                            {"vkDeviceWaitIdle", device_wait_idle},
                            {"vkAcquireNextImageKHR", acquire},
                            {"vkAcquireNextImage2KHR", acquire2},
                            {"vkWaitForPresentKHR", wait_for_present}});
}

}  // namespace visor::layer
