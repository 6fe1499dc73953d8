// A Vulkan 1.2 device with one queue, which draws, computes and presents to the window.
#pragma once

#include "samples/vulkan/owner.hpp"

struct SDL_Window;

namespace sample {

// Mapped, and at first filled with zeros.
struct Buffer {
    VkBuffer handle;
    void* mapped;
};

class Device {
public:
    explicit Device(SDL_Window* window);

    operator VkDevice() const { return handle_; }
    Buffer make_buffer(Owner& owner, VkDeviceSize size, VkBufferUsageFlags usage) const;
    VkImage make_image(Owner& owner, VkFormat format, VkExtent2D extent, VkImageUsageFlags usage) const;
    VkDescriptorSet allocate_set(Owner& owner, VkDescriptorSetLayout layout, VkDescriptorPoolSize contents) const;

    VkInstance instance = VK_NULL_HANDLE;
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    std::uint32_t family = 0;
    VkQueue queue = VK_NULL_HANDLE;
    bool has_calibrated_timestamps = false;

private:
    void create_instance(SDL_Window* window);
    void choose_physical_device();
    void create_device();
    VkDeviceMemory allocate(Owner& owner, const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                            VkMemoryPropertyFlags preferred = 0) const;

    Owner owner_;
    VkDevice handle_ = VK_NULL_HANDLE;
};

}  // namespace sample
