// Reads a queue's clock where the driver cannot, by timing submits that do nothing but write a timestamp.
#pragma once

#include <vector>

#include "client/units.hpp"
#include "client/vulkan/device.hpp"

namespace visor {

struct ClockProbe {
    std::uint64_t timestamp = 0;
    OsTime before{};
    OsTime after{};
};

// Waits until the queue is idle, and the caller must have it to itself. Throws std::runtime_error.
std::vector<ClockProbe> probe_clock(const VulkanDevice& device, VkQueue queue, std::uint32_t family);

}  // namespace visor
