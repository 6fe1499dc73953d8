#include "plugin/vulkan_layer/swapchain.hpp"

namespace visor::layer {

Swapchain::Swapchain(const VulkanDevice& device, VkSwapchainKHR handle, const VkSwapchainCreateInfoKHR& info,
                     Window* shown_in, std::string reason_not_to_draw)
    : format(info.imageFormat),
      color_space(info.imageColorSpace),
      extent(info.imageExtent),
      present_mode(info.presentMode),
      window(shown_in),
      obstacle(std::move(reason_not_to_draw)),
      device_(device) {
    const auto get_images = device.table.vkGetSwapchainImagesKHR;
    std::uint32_t count = 0;
    check_vulkan(get_images(device.handle, handle, &count, nullptr), "vkGetSwapchainImagesKHR");
    images_.resize(count);
    check_vulkan(get_images(device.handle, handle, &count, images_.data()), "vkGetSwapchainImagesKHR");
    canvases_.resize(count);
}

const Swapchain::Canvas& Swapchain::canvas(std::uint32_t image, VkRenderPass pass) {
    const VolkDeviceTable& vk = device_.table;
    const VkDevice device = device_.handle;
    if (image >= canvases_.size()) throw std::runtime_error("the game presents an image that its swapchain lacks");
    Canvas& canvas = canvases_[image];
    if (canvas.drawn.get() != VK_NULL_HANDLE) return canvas;

    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = images_[image],
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    canvas.view = {device, vk.vkCreateImageView, vk.vkDestroyImageView, view, "vkCreateImageView"};
    const VkFramebufferCreateInfo framebuffer{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                              .renderPass = pass,
                                              .attachmentCount = 1,
                                              .pAttachments = &canvas.view.get(),
                                              .width = extent.width,
                                              .height = extent.height,
                                              .layers = 1};
    canvas.framebuffer = {device, vk.vkCreateFramebuffer, vk.vkDestroyFramebuffer, framebuffer, "vkCreateFramebuffer"};
    const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    canvas.drawn = {device, vk.vkCreateSemaphore, vk.vkDestroySemaphore, semaphore, "vkCreateSemaphore"};
    return canvas;
}

std::vector<DeviceObject<VkSemaphore>> Swapchain::take_semaphores() {
    std::vector<DeviceObject<VkSemaphore>> semaphores;
    for (Canvas& canvas : canvases_) {
        if (canvas.drawn.get() != VK_NULL_HANDLE) semaphores.push_back(std::move(canvas.drawn));
    }
    return semaphores;
}

const char* drawing_obstacle(const VulkanDevice& device, const VkSwapchainCreateInfoKHR& info) {
    if ((info.flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) != 0) return "the swapchain is protected";
    if (info.imageArrayLayers != 1) return "the swapchain is stereoscopic";
    if (info.presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
        info.presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR) {
        return "the swapchain's image is shared with the display";
    }
    VkFormatProperties properties{};
    device.instance_function<PFN_vkGetPhysicalDeviceFormatProperties>("vkGetPhysicalDeviceFormatProperties")(
        device.physical_device, info.imageFormat, &properties);
    if ((properties.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) == 0) {
        return "the swapchain's format cannot be blended";
    }
    return "";
}

}  // namespace visor::layer
