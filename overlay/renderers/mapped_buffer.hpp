// A buffer that the CPU writes in place. What is written before a submit is visible to it.
#pragma once

#include <cstddef>

#include "client/vulkan/device_object.hpp"
#include "overlay/renderers/vulkan_target.hpp"

namespace visor {

class MappedBuffer {
public:
    // Where the memory should be, if the device gives a choice.
    enum class Closest { cpu, gpu };

    MappedBuffer() = default;
    MappedBuffer(const RenderDevice& device, std::size_t size, VkBufferUsageFlags usage, Closest closest);

    const VkBuffer& handle() const { return buffer_.get(); }
    std::size_t size() const { return size_; }
    // Probably uncached: write it in order, and never read it.
    std::byte* data() const { return data_; }

private:
    DeviceObject<VkDeviceMemory> memory_;
    DeviceObject<VkBuffer> buffer_;
    std::size_t size_ = 0;
    std::byte* data_ = nullptr;
};

}  // namespace visor
