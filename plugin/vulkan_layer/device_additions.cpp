#include "plugin/vulkan_layer/device_additions.hpp"

#include <algorithm>

#include "client/log.hpp"
#include "plugin/vulkan_layer/chain.hpp"

namespace visor::layer {
namespace {

std::vector<VkExtensionProperties> offered_extensions(const Instance& instance, VkPhysicalDevice physical_device) {
    const auto enumerate =
        instance.next<PFN_vkEnumerateDeviceExtensionProperties>("vkEnumerateDeviceExtensionProperties");
    std::uint32_t count = 0;
    if (enumerate(physical_device, nullptr, &count, nullptr) < 0) return {};
    std::vector<VkExtensionProperties> offered(count);
    if (enumerate(physical_device, nullptr, &count, offered.data()) < 0) return {};
    offered.resize(count);
    return offered;
}

}  // namespace

DeviceAdditions::DeviceAdditions(const Instance& instance, VkPhysicalDevice physical_device,
                                 const VkDeviceCreateInfo& given) noexcept
    : info_(given) {
    if (!instance.has_properties2) return;
    guarded([&] {
        offered_ = offered_extensions(instance, physical_device);
        // With this room, nothing below can fail half way.
        extensions_.reserve(given.enabledExtensionCount + 2);
        extensions_.assign(given.ppEnabledExtensionNames, given.ppEnabledExtensionNames + given.enabledExtensionCount);
        calibrated_timestamps_ =
            enable(VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME) || enable(VK_KHR_CALIBRATED_TIMESTAMPS_EXTENSION_NAME);
        host_query_reset_ = enable_host_query_reset();
        info_.enabledExtensionCount = static_cast<std::uint32_t>(extensions_.size());
        info_.ppEnabledExtensionNames = extensions_.data();
    });
}

bool DeviceAdditions::enable(std::string_view extension) {
    if (std::ranges::count(extensions_, extension) != 0) return true;
    const auto found =
        std::ranges::find_if(offered_, [&](const auto& offered) { return offered.extensionName == extension; });
    if (found == offered_.end()) return false;
    extensions_.push_back(found->extensionName);
    return true;
}

// A feature may be named only once, and the game's structures may be in read-only memory. So where
// the game names this one, its choice stands.
bool DeviceAdditions::enable_host_query_reset() {
    if (const auto* const given = find_in_chain<VkPhysicalDeviceVulkan12Features>(
            info_.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)) {
        return given->hostQueryReset != VK_FALSE;
    }
    constexpr VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES;
    if (const auto* const given = find_in_chain<VkPhysicalDeviceHostQueryResetFeatures>(info_.pNext, type)) {
        return given->hostQueryReset != VK_FALSE;
    }
    // A driver with the extension must have the feature.
    if (!enable(VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME)) return false;
    reset_feature_ = {.sType = type, .pNext = const_cast<void*>(info_.pNext), .hostQueryReset = VK_TRUE};
    info_.pNext = &reset_feature_;
    return true;
}

}  // namespace visor::layer
