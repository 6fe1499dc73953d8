// What the layer turns on in a game's device, where the driver has it, to time the GPU well.
#pragma once

#include <vector>

#include "plugin/vulkan_layer/instance.hpp"

namespace visor::layer {

class DeviceAdditions {
public:
    // If they cannot be worked out, there are none.
    DeviceAdditions(const Instance& instance, VkPhysicalDevice physical_device,
                    const VkDeviceCreateInfo& given) noexcept;
    DeviceAdditions(const DeviceAdditions&) = delete;
    DeviceAdditions& operator=(const DeviceAdditions&) = delete;

    // It points into this object and the game's structures.
    const VkDeviceCreateInfo& info() const { return info_; }

    // Whether the device will have them, at the game's request or the layer's.
    bool calibrated_timestamps() const { return calibrated_timestamps_; }
    bool host_query_reset() const { return host_query_reset_; }

private:
    bool enable(std::string_view extension);
    bool enable_host_query_reset();

    VkDeviceCreateInfo info_;
    std::vector<VkExtensionProperties> offered_;
    std::vector<const char*> extensions_;
    VkPhysicalDeviceHostQueryResetFeatures reset_feature_{};
    bool calibrated_timestamps_ = false;
    bool host_query_reset_ = false;
};

}  // namespace visor::layer
