// The hooks for swapchains. A present of the main one ends a frame and gets the overlay.
#include <mutex>

#include "client/declarations.hpp"
#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/recorder.hpp"
#include "plugin/vulkan_layer/call_zone.hpp"
#include "plugin/vulkan_layer/chain.hpp"
#include "plugin/vulkan_layer/device.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace visor::layer {
namespace {

// Of all the process's swapchains, the first to present is the main one. It stays so until it is
// replaced or destroyed, or others present on and on without it, as when its window is minimised.
class MainSwapchain {
public:
    // The index of the main one among those presented, if it is there.
    std::optional<std::uint32_t> choose(const Device& device, std::span<const VkSwapchainKHR> presented) {
        const std::lock_guard lock(mutex_);
        for (std::uint32_t index = 0; index < presented.size(); ++index) {
            if (main_ != Id{&device, presented[index]}) continue;
            missed_ = 0;
            return index;
        }
        if (presented.empty() || (main_ != Id{} && ++missed_ < most_missed)) return std::nullopt;
        main_ = {&device, presented.front()};
        missed_ = 0;
        return 0;
    }

    // `successor` may be null.
    void replace(const Device& device, VkSwapchainKHR old, VkSwapchainKHR successor) {
        const std::lock_guard lock(mutex_);
        if (main_ == Id{&device, old}) main_ = successor != VK_NULL_HANDLE ? Id{&device, successor} : Id{};
    }

private:
    using Id = std::pair<const Device*, VkSwapchainKHR>;
    static constexpr int most_missed = 32;

    std::mutex mutex_;
    Id main_{};
    int missed_ = 0;
};

MainSwapchain main_swapchain;
constinit DeclaredResolution main_resolution;
constinit VisorSite present_site = call_site("vkQueuePresentKHR", VISOR_SITE_WAITING);

void declare_present_mode(const Swapchain& swapchain, const VkPresentInfoKHR& info, std::uint32_t index) {
    const auto* const changed =
        find_in_chain<VkSwapchainPresentModeInfoEXT>(info.pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT);
    const VkPresentModeKHR mode = changed != nullptr ? changed->pPresentModes[index] : swapchain.present_mode;
    static constinit std::atomic<VkPresentModeKHR> declared = VK_PRESENT_MODE_MAX_ENUM_KHR;
    if (declared.exchange(mode, std::memory_order_relaxed) == mode) return;
    constexpr std::array names{"immediate", "mailbox", "FIFO", "FIFO relaxed"};
    guarded(
        [&] { declare_fact("present mode", static_cast<std::size_t>(mode) < names.size() ? names[mode] : "other"); });
}

VKAPI_ATTR VkResult VKAPI_CALL create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR* given,
                                                const VkAllocationCallbacks* allocator, VkSwapchainKHR* swapchain) {
    static constinit VisorSite site = call_site("vkCreateSwapchainKHR");
    const CallZone zone(site, !is_unused());
    Device& device = device_of(handle);
    const char* const obstacle =
        device.is_group ? "the device has several GPUs" : drawing_obstacle(device.next, *given);
    VkSwapchainCreateInfoKHR info = *given;
    // Every surface must support this use.
    if (*obstacle == '\0') info.imageUsage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const VkResult result = device.next.table.vkCreateSwapchainKHR(handle, &info, allocator, swapchain);
    if (result != VK_SUCCESS) return result;
    main_swapchain.replace(device, info.oldSwapchain, *swapchain);
    guarded([&] {
        Window* const window = device.instance.windows.find(info.surface);
        auto state = std::make_unique<Swapchain>(device.next, *swapchain, info, window, obstacle);
        for (const VkImage image : state->images()) {
            device.objects.add({VK_OBJECT_TYPE_IMAGE, image}, {.name = "swapchain"});
        }
        device.swapchains.add(*swapchain, std::move(state));
    });
    return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_swapchain(VkDevice handle, VkSwapchainKHR swapchain,
                                             const VkAllocationCallbacks* allocator) {
    Device& device = device_of(handle);
    main_swapchain.replace(device, swapchain, VK_NULL_HANDLE);
    if (const auto state = device.swapchains.take(swapchain)) {
        device.painter.finish(*state);
        for (const VkImage image : state->images()) {
            device.objects.remove({VK_OBJECT_TYPE_IMAGE, image});
        }
    }
    device.next.table.vkDestroySwapchainKHR(handle, swapchain, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL present(VkQueue handle, const VkPresentInfoKHR* given) {
    Device& device = device_of(handle);
    if (!is_recording()) {
        stop_listening();
        return device.next.table.vkQueuePresentKHR(handle, given);
    }

    const auto main = main_swapchain.choose(device, {given->pSwapchains, given->swapchainCount});
    Swapchain* const swapchain = main ? device.swapchains.find(given->pSwapchains[*main]) : nullptr;
    Queue* const queue = device.queues.find(handle);
    VkPresentInfoKHR info = *given;
    VkSemaphore drawn = VK_NULL_HANDLE;
    if (main && swapchain != nullptr && queue != nullptr) {
        main_resolution.declare(swapchain->extent.width, swapchain->extent.height);
        declare_present_mode(*swapchain, info, *main);
        listen_to(swapchain->window, swapchain->extent);
        drawn = device.painter.paint(*queue, *swapchain, info.pImageIndices[*main],
                                     {info.pWaitSemaphores, info.waitSemaphoreCount});
    }
    if (drawn != VK_NULL_HANDLE) {
        info.waitSemaphoreCount = 1;
        info.pWaitSemaphores = &drawn;
    } else {
        for (const VkSemaphore wait : std::span(info.pWaitSemaphores, info.waitSemaphoreCount)) {
            guarded([&] { device.objects.use_semaphore(wait, 0, false); });
        }
    }
    const VkResult result = [&] {
        const CallZone zone(present_site);
        return device.next.table.vkQueuePresentKHR(handle, &info);
    }();
    if (main) record_inferred_frame();
    return result;
}

}  // namespace

PFN_vkVoidFunction present_hook(std::string_view name) {
    return find_hook(name, {{"vkCreateSwapchainKHR", create_swapchain},
                            {"vkDestroySwapchainKHR", destroy_swapchain},
                            {"vkQueuePresentKHR", present}});
}

}  // namespace visor::layer
