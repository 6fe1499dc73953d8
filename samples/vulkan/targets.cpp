#include "samples/vulkan/targets.hpp"

#include <algorithm>
#include <bit>

#include <visor/visor.hpp>

namespace sample {
namespace {

constexpr std::uint32_t offscreen_height = 144;

VkSurfaceCapabilitiesKHR surface_capabilities(const Device& device) {
    VkSurfaceCapabilitiesKHR surface;
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device.physical, device.surface, &surface), "query the surface");
    return surface;
}

VkImageUsageFlags copy_usage(const Device& device) {
    return surface_capabilities(device).supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
}

VkPresentModeKHR choose_present_mode(const Device& device, bool vsync) {
    if (vsync) return VK_PRESENT_MODE_FIFO_KHR;
    for (const VkPresentModeKHR mode :
         enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, device.physical, device.surface)) {
        if (mode == VK_PRESENT_MODE_IMMEDIATE_KHR || mode == VK_PRESENT_MODE_MAILBOX_KHR) return mode;
    }
    throw std::runtime_error("the window cannot present without vsync");
}

VkSwapchainKHR make_swapchain(const Device& device, Owner& owner, VkFormat format, VkExtent2D extent, bool vsync) {
    const VkSurfaceCapabilitiesKHR surface = surface_capabilities(device);
    const std::uint32_t most_images = surface.maxImageCount != 0 ? surface.maxImageCount : UINT32_MAX;
    // Opaque is the lowest bit.
    const auto alpha = static_cast<VkCompositeAlphaFlagBitsKHR>(1 << std::countr_zero(surface.supportedCompositeAlpha));
    return owner.make(device, vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                      {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                       .surface = device.surface,
                       .minImageCount = std::clamp(3u, surface.minImageCount, most_images),
                       .imageFormat = format,
                       .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                       .imageExtent = extent,
                       .imageArrayLayers = 1,
                       .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | copy_usage(device),
                       .preTransform = surface.currentTransform,
                       .compositeAlpha = alpha,
                       .presentMode = choose_present_mode(device, vsync),
                       .clipped = VK_TRUE});
}

VkImageView make_view(const Device& device, Owner& owner, VkImage image, VkFormat format) {
    return owner.make(device, vkCreateImageView, vkDestroyImageView,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                       .image = image,
                       .viewType = VK_IMAGE_VIEW_TYPE_2D,
                       .format = format,
                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
}

Target make_target(const Device& device, Owner& owner, VkRenderPass pass, VkImageView view, VkExtent2D extent) {
    VkFramebuffer framebuffer = owner.make(device, vkCreateFramebuffer, vkDestroyFramebuffer,
                                           {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                            .renderPass = pass,
                                            .attachmentCount = 1,
                                            .pAttachments = &view,
                                            .width = extent.width,
                                            .height = extent.height,
                                            .layers = 1});
    return {framebuffer, extent};
}

Target make_offscreen(const Device& device, Owner& owner, const Pipelines& pipelines, VkExtent2D extent) {
    VkImage drawn = device.make_image(owner, offscreen_format, extent,
                                      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    VkImageView view = make_view(device, owner, drawn, offscreen_format);
    Target target = make_target(device, owner, pipelines.offscreen_pass, view, extent);
    VkSampler sampler = owner.make(device, vkCreateSampler, vkDestroySampler,
                                   {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                    .magFilter = VK_FILTER_LINEAR,
                                    .minFilter = VK_FILTER_LINEAR,
                                    .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                    .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE});
    target.sampled = device.allocate_set(owner, pipelines.image_layout, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1});
    const VkDescriptorImageInfo image{sampler, view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = target.sampled,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                     .pImageInfo = &image};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
    return target;
}

}  // namespace

VkExtent2D surface_extent(const Device& device, VkExtent2D window) {
    const VkSurfaceCapabilitiesKHR surface = surface_capabilities(device);
    if (surface.currentExtent.width != UINT32_MAX) return surface.currentExtent;
    return {std::clamp(window.width, surface.minImageExtent.width, surface.maxImageExtent.width),
            std::clamp(window.height, surface.minImageExtent.height, surface.maxImageExtent.height)};
}

Targets::Targets(const Device& device, const Pipelines& pipelines, VkExtent2D extent, bool vsync) {
    VISOR_ZONE("Create swapchain");
    VISOR_MESSAGEF(VISOR_SEVERITY_DEBUG, "The swapchain is %ux%u", extent.width, extent.height);
    swapchain = make_swapchain(device, owner, pipelines.window_format, extent, vsync);
    for (VkImage image : enumerate<VkImage>(vkGetSwapchainImagesKHR, VkDevice{device}, swapchain)) {
        VkImageView view = make_view(device, owner, image, pipelines.window_format);
        window.push_back(make_target(device, owner, pipelines.scene_pass, view, extent));
        if (copy_usage(device) != 0) window.back().readable = image;
        window.back().drawn =
            owner.make(device, vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
    }
    const std::uint32_t width = std::clamp(extent.width * offscreen_height / extent.height, 1u, 1024u);
    for (Target& target : offscreen) {
        target = make_offscreen(device, owner, pipelines, {width, offscreen_height});
    }
}

}  // namespace sample
