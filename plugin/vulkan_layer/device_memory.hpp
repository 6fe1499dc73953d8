// What the game has allocated of each heap, as plots. All devices of one GPU add to the same ones.
#pragma once

#include <mutex>
#include <unordered_map>
#include <vector>

#include "client/vulkan/device.hpp"

namespace visor::layer {

struct HeapUse;

// Any thread.
class DeviceMemory {
public:
    explicit DeviceMemory(const VulkanDevice& device);
    DeviceMemory(const DeviceMemory&) = delete;
    DeviceMemory& operator=(const DeviceMemory&) = delete;
    ~DeviceMemory();

    void add(VkDeviceMemory memory, std::uint32_t heap, VkDeviceSize bytes);
    void remove(VkDeviceMemory memory) noexcept;

private:
    struct Allocation {
        HeapUse* heap;
        VkDeviceSize bytes;
    };

    std::vector<HeapUse*> heaps_;
    std::unordered_map<VkDeviceMemory, Allocation> allocations_;  // under the heaps' lock
};

// Call it often. Once a second it plots the heaps again, so that one that never changes outlives the history's
// eviction.
void repeat_memory_plots() noexcept;

}  // namespace visor::layer
