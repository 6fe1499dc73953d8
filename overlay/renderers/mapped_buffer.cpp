#include "overlay/renderers/mapped_buffer.hpp"

#include <initializer_list>

namespace visor {
namespace {

// The part of video memory that the CPU can reach is often small, so a full heap is not the end.
DeviceObject<VkDeviceMemory> allocate(const RenderDevice& device, const VkMemoryRequirements& needs,
                                      bool prefer_local) {
    constexpr VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (const bool local : {prefer_local, !prefer_local}) {
        for (std::uint32_t type = 0; type < device.memory.memoryTypeCount; ++type) {
            const VkMemoryPropertyFlags flags = device.memory.memoryTypes[type].propertyFlags;
            // AMD's device-coherent types may be used only with a feature that the game has to enable.
            const bool usable = (needs.memoryTypeBits >> type & 1) != 0 && (flags & mappable) == mappable &&
                                (flags & VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD) == 0;
            if (!usable || ((flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0) != local) continue;

            const VkMemoryAllocateInfo info{
                .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
            VkDeviceMemory memory = VK_NULL_HANDLE;
            result = device.table.vkAllocateMemory(device.handle, &info, nullptr, &memory);
            if (result == VK_SUCCESS) return {device.handle, memory, device.table.vkFreeMemory};
        }
    }
    require_success(result, "vkAllocateMemory");
    return {};
}

}  // namespace

MappedBuffer::MappedBuffer(const RenderDevice& device, std::size_t size, VkBufferUsageFlags usage, Closest closest)
    : size_(size) {
    const VolkDeviceTable& vk = device.table;
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    buffer_ = {device.handle, vk.vkCreateBuffer, vk.vkDestroyBuffer, info, "vkCreateBuffer"};

    VkMemoryRequirements needs{};
    vk.vkGetBufferMemoryRequirements(device.handle, buffer_.get(), &needs);
    memory_ = allocate(device, needs, closest == Closest::gpu);
    require_success(vk.vkBindBufferMemory(device.handle, buffer_.get(), memory_.get(), 0), "vkBindBufferMemory");

    void* mapped = nullptr;
    require_success(vk.vkMapMemory(device.handle, memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
    data_ = static_cast<std::byte*>(mapped);
}

}  // namespace visor
