// Puts ImGui's triangles on a window, with a Vulkan device of its own and one frame in flight.
#pragma once

#include <optional>

#include "overlay/renderers/vulkan_renderer.hpp"

struct SDL_Window;

namespace visor {

// Failures throw std::runtime_error.
class Presenter {
public:
    explicit Presenter(SDL_Window* window);
    ~Presenter();
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;

    // False if the frame has to be presented again, as when the window's size is changing.
    bool present(const ImDrawData& data);

private:
    // The handles that are not the device's children.
    struct Roots {
        VkInstance instance = VK_NULL_HANDLE;
        VkSurfaceKHR surface = VK_NULL_HANDLE;
        VkDevice device = VK_NULL_HANDLE;

        ~Roots();
    };
    struct Image {
        DeviceObject<VkImageView> view;
        DeviceObject<VkFramebuffer> framebuffer;
        DeviceObject<VkSemaphore> drawn;
    };

    void open_device(SDL_Window* window);
    void make_pass();
    bool make_swapchain(VkExtent2D wanted);
    void add_image(VkImage handle);
    DeviceObject<VkSemaphore> make_semaphore() const;
    void record(const Image& image, const ImDrawData& data);

    Roots roots_;
    VkPhysicalDevice gpu_ = VK_NULL_HANDLE;
    std::uint32_t family_ = 0;
    VkQueue queue_ = VK_NULL_HANDLE;
    RenderDevice device_;
    VkSurfaceFormatKHR format_{};
    DeviceObject<VkRenderPass> pass_;
    DeviceObject<VkCommandPool> pool_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    DeviceObject<VkFence> finished_;
    DeviceObject<VkSemaphore> acquired_;
    DeviceObject<VkSwapchainKHR> swapchain_;
    VkExtent2D extent_{};
    bool is_outdated_ = true;
    std::vector<Image> images_;
    std::optional<VulkanRenderer> renderer_;
};

}  // namespace visor
