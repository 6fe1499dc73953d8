// A layer below Visor's that gives the driver one fault, for a game with one instance and one device.
// FAULT names a vkCreate call that fails, or is "no-graphics", "no-timestamps", "no-extensions", "device-lost" or
// "slow-compiler". With "count" it prints, at exit, how many barriers and waits it saw, and how many queries were
// written or reset while a pass was suspended, which the validation layer does not check.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <span>
#include <thread>

#include "plugin/vulkan_layer/chain.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace {

using namespace visor::layer;

PFN_vkGetInstanceProcAddr next_instance_proc_addr;
PFN_vkGetDeviceProcAddr next_device_proc_addr;
PFN_vkCreateDevice next_create_device;
PFN_vkGetPhysicalDeviceQueueFamilyProperties next_get_families;

bool is_fault(std::string_view name) {
    const char* const fault = std::getenv("FAULT");
    return fault != nullptr && name == fault;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator, VkInstance* made) {
    auto* const link = find_loader_info<VkLayerInstanceCreateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    next_instance_proc_addr = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(
        next_instance_proc_addr(VK_NULL_HANDLE, "vkCreateInstance"))(info, allocator, made);
    if (result != VK_SUCCESS) return result;
    next_create_device = reinterpret_cast<PFN_vkCreateDevice>(next_instance_proc_addr(*made, "vkCreateDevice"));
    next_get_families = reinterpret_cast<PFN_vkGetPhysicalDeviceQueueFamilyProperties>(
        next_instance_proc_addr(*made, "vkGetPhysicalDeviceQueueFamilyProperties"));
    return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* made) {
    auto* const link = find_loader_info<VkLayerDeviceCreateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
    next_device_proc_addr = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    // The test game asks for one itself: the swapchain.
    if (is_fault("no-extensions") && info->enabledExtensionCount > 1) return VK_ERROR_EXTENSION_NOT_PRESENT;
    return next_create_device(physical, info, allocator, made);
}

void get_families(VkPhysicalDevice physical, std::uint32_t* count, VkQueueFamilyProperties* families) {
    next_get_families(physical, count, families);
    for (VkQueueFamilyProperties& family : std::span(families, families != nullptr ? *count : 0)) {
        if (is_fault("no-graphics")) family.queueFlags &= ~VK_QUEUE_GRAPHICS_BIT;
        if (is_fault("no-timestamps")) family.timestampValidBits = 0;
    }
}

VkResult offer_only_swapchains(VkPhysicalDevice /*physical*/, const char* /*layer*/, std::uint32_t* count,
                               VkExtensionProperties* offered) {
    if (offered != nullptr) *offered = {VK_KHR_SWAPCHAIN_EXTENSION_NAME, VK_KHR_SWAPCHAIN_SPEC_VERSION};
    *count = 1;
    return VK_SUCCESS;
}

// The caller passes arguments and clears them away, so one function serves for every call.
VkResult fail() {
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

struct Counts {
    ~Counts() {
        if (is_fault("count")) std::printf("barriers %d waits %d\nmisplaced %d\n", barriers, waits, misplaced);
    }

    int barriers = 0;
    int waits = 0;
    int misplaced = 0;
    // Of each buffer: its queries and passes, as "q", "[" to begin, "]" to end, "(" to resume and ")" to suspend.
    std::map<VkCommandBuffer, std::string> recorded;
    char pass_end = ']';
} counts;

// Calls `note` and then, unless that gives an error, the next layer. Each use has a lambda, and so statics, of its own.
template <typename Note, typename Result, typename... Arguments>
PFN_vkVoidFunction spy(Result (*next)(Arguments...), Note /*note*/) {
    static Result (*kept)(Arguments...);
    if ((kept = next) == nullptr) return nullptr;
    return reinterpret_cast<PFN_vkVoidFunction>(+[](Arguments... arguments) -> Result {
        if constexpr (std::is_void_v<decltype(Note()(arguments...))>) {
            Note()(arguments...);
        } else if (const VkResult result = Note()(arguments...); result < 0) {
            return result;
        }
        return kept(arguments...);
    });
}

void count_misplaced(std::span<const VkSubmitInfo> batches) {
    bool is_suspended = false;
    for (const VkSubmitInfo& batch : batches) {
        for (const VkCommandBuffer commands : std::span(batch.pCommandBuffers, batch.commandBufferCount)) {
            for (const char step : counts.recorded[commands]) {
                if (step == 'q' && is_suspended) ++counts.misplaced;
                if (step != 'q') is_suspended = step == ')';
            }
        }
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPY(call, ...) \
    if (name == #call) return spy(reinterpret_cast<PFN_##call>(next), __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

PFN_vkVoidFunction counting(std::string_view name, PFN_vkVoidFunction next) {
    SPY(vkCmdPipelineBarrier, [](auto...) { ++counts.barriers; });
    SPY(vkCmdPipelineBarrier2, [](auto...) { ++counts.barriers; });
    SPY(vkCmdWaitEvents, [](auto...) { ++counts.barriers; });
    SPY(vkWaitForFences, [](auto...) { ++counts.waits; });
    SPY(vkQueueWaitIdle, [](auto...) { ++counts.waits; });
    SPY(vkGetQueryPoolResults, [](auto, auto, auto, auto, auto, auto, auto, VkQueryResultFlags flags) {
        counts.waits += (flags & VK_QUERY_RESULT_WAIT_BIT) != 0 ? 1 : 0;
    });
    SPY(vkBeginCommandBuffer, [](VkCommandBuffer commands, auto) { counts.recorded[commands].clear(); });
    SPY(vkCmdWriteTimestamp, [](VkCommandBuffer commands, auto...) { counts.recorded[commands] += 'q'; });
    SPY(vkCmdResetQueryPool, [](VkCommandBuffer commands, auto...) { counts.recorded[commands] += 'q'; });
    SPY(vkCmdBeginRendering, [](VkCommandBuffer commands, const VkRenderingInfo* info) {
        counts.recorded[commands] += (info->flags & VK_RENDERING_RESUMING_BIT) != 0 ? '(' : '[';
        counts.pass_end = (info->flags & VK_RENDERING_SUSPENDING_BIT) != 0 ? ')' : ']';
    });
    SPY(vkCmdEndRendering, [](VkCommandBuffer commands) { counts.recorded[commands] += counts.pass_end; });
    SPY(vkQueueSubmit, [](VkQueue, std::uint32_t count, const VkSubmitInfo* batches, VkFence) {
        for (const VkSubmitInfo& batch : std::span(batches, count)) {
            counts.waits += static_cast<int>(batch.waitSemaphoreCount);
        }
        count_misplaced({batches, count});
    });
    return next;
}

PFN_vkVoidFunction faulting(std::string_view name, PFN_vkVoidFunction next) {
    SPY(vkGetQueryPoolResults, [](auto...) { return is_fault("device-lost") ? VK_ERROR_DEVICE_LOST : VK_SUCCESS; });
    SPY(vkCreateShaderModule, [](auto...) {
        if (is_fault("slow-compiler")) std::this_thread::sleep_for(std::chrono::milliseconds(400));
    });
    return next;
}

PFN_vkVoidFunction get_device_proc_addr(VkDevice device, const char* name) {
    if (is_fault(name)) return reinterpret_cast<PFN_vkVoidFunction>(fail);
    if (const auto own = find_hook(name, {{"vkGetDeviceProcAddr", get_device_proc_addr}})) return own;
    return (is_fault("count") ? counting : faulting)(name, next_device_proc_addr(device, name));
}

PFN_vkVoidFunction get_instance_proc_addr(VkInstance instance, const char* name) {
    if (is_fault("no-extensions") && std::string_view(name) == "vkEnumerateDeviceExtensionProperties") {
        return reinterpret_cast<PFN_vkVoidFunction>(offer_only_swapchains);
    }
    const auto own = find_hook(name, {{"vkGetInstanceProcAddr", get_instance_proc_addr},
                                      {"vkCreateInstance", create_instance},
                                      {"vkCreateDevice", create_device},
                                      {"vkGetPhysicalDeviceQueueFamilyProperties", get_families}});
    return own != nullptr || instance == VK_NULL_HANDLE ? own : next_instance_proc_addr(instance, name);
}

}  // namespace

extern "C" __attribute__((visibility("default"))) VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* pVersionStruct) {
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_proc_addr;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_proc_addr;
    return VK_SUCCESS;
}
