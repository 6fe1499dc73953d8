// Command buffers of the layer's own, which are reused together once a fence says that they have run.
#pragma once

#include <span>
#include <vector>

#include "client/vulkan/device.hpp"
#include "client/vulkan/device_object.hpp"

namespace visor::layer {

// One thread at a time. A failed call throws. Nothing may be in flight when it is destroyed.
class FencedCommands {
public:
    FencedCommands(const VulkanDevice& device, std::uint32_t family);

    std::uint32_t family() const { return family_; }

    // Begins one more buffer, for one submit.
    VkCommandBuffer begin();
    void end(VkCommandBuffer commands) const;
    // Those begun since the last reset.
    std::span<const VkCommandBuffer> used() const { return std::span(buffers_).first(used_); }

    // Calls `submit` with the fence, which must go with or after the last buffer, on the same queue.
    template <typename Submit>
    void close(Submit submit) {
        check_vulkan(submit(fence_.get()), "vkQueueSubmit");
        closed_ = true;
    }

    // Whether it is closed and has yet to finish.
    bool in_flight() const;
    void wait() const noexcept;
    // It must not be in flight.
    void reset();

private:
    const VulkanDevice* device_;
    std::uint32_t family_;
    DeviceObject<VkCommandPool> pool_;
    DeviceObject<VkFence> fence_;
    std::vector<VkCommandBuffer> buffers_;
    std::size_t used_ = 0;
    bool closed_ = false;
};

}  // namespace visor::layer
