#include "tests/plugin/vulkan_layer/game/screen.hpp"

#include <algorithm>

namespace game {
namespace {

constexpr VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .image = image,
                                       .subresourceRange = whole};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace

Screen::Screen(const Device& device, VkSurfaceKHR surface, const Options& options)
    : device_(device), surface_(surface), options_(options), submitter_(device, 0, options.submit2) {
    submitter_.timed = options.timed;
    remake();
}

Screen::~Screen() {
    vkQueueWaitIdle(device_.queues[0]);
    destroy_swapchain();
    for (const VkSemaphore semaphore : semaphores_) {
        vkDestroySemaphore(device_.handle, semaphore, nullptr);
    }
    vkDestroySurfaceKHR(device_.instance, surface_, nullptr);
}

void Screen::destroy_swapchain() {
    for (const Image& image : images_) {
        vkDestroyImageView(device_.handle, image.view, nullptr);
    }
    images_.clear();
    vkDestroySwapchainKHR(device_.handle, swapchain_, nullptr);
}

void Screen::remake() {
    submitter_.finish();
    VkSurfaceCapabilitiesKHR limits;
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical, surface_, &limits));
    const std::uint32_t step = remakes_++ % 3;
    extent_ = limits.currentExtent.width != UINT32_MAX ? limits.currentExtent : VkExtent2D{640 + 50 * step, 480};
    const VkImageUsageFlags attachment = options_.overlay != nullptr ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : 0;
    const VkSwapchainCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface_,
        .minImageCount = std::min(limits.minImageCount + step, limits.maxImageCount != 0 ? limits.maxImageCount : 8),
        .imageFormat = options_.is_srgb ? VK_FORMAT_B8G8R8A8_SRGB : format,
        .imageExtent = extent_,
        .imageArrayLayers = 1,
        .imageUsage = (options_.is_storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_TRANSFER_DST_BIT) | attachment,
        .preTransform = limits.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .oldSwapchain = swapchain_};
    VkSwapchainKHR made{};
    check(vkCreateSwapchainKHR(device_.handle, &info, nullptr, &made));
    destroy_swapchain();
    swapchain_ = made;

    std::uint32_t count = 0;
    check(vkGetSwapchainImagesKHR(device_.handle, swapchain_, &count, nullptr));
    std::vector<VkImage> handles(count);
    check(vkGetSwapchainImagesKHR(device_.handle, swapchain_, &count, handles.data()));
    for (const VkImage handle : handles) {
        Image& image = images_.emplace_back(Image{handle});
        const VkSemaphoreCreateInfo semaphore{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
        check(vkCreateSemaphore(device_.handle, &semaphore, nullptr, &image.drawn));
        semaphores_.push_back(image.drawn);
        const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                         .image = handle,
                                         .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                         .format = format,
                                         .subresourceRange = whole};
        if (options_.overlay != nullptr) check(vkCreateImageView(device_.handle, &view, nullptr, &image.view));
    }
}

std::uint32_t Screen::render() {
    const VkCommandBuffer commands = submitter_.begin_frame();
    std::uint32_t index = 0;
    VkResult acquired = VK_ERROR_OUT_OF_DATE_KHR;
    while (acquired == VK_ERROR_OUT_OF_DATE_KHR) {
        acquired = vkAcquireNextImageKHR(device_.handle, swapchain_, UINT64_MAX, submitter_.acquired(), {}, &index);
        if (acquired == VK_ERROR_OUT_OF_DATE_KHR) remake();
    }
    check(acquired);
    const Image& image = images_[index];

    const VkClearColorValue color =
        options_.is_srgb ? VkClearColorValue{{0.0331F, 0.1329F, 0.3185F, 1}} : VkClearColorValue{{0.2F, 0.4F, 0.6F, 1}};
    VISOR_GPU_ZONE_BEGIN(clear, submitter_.timed, commands, "Clear");
    change_layout(commands, image.handle, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    if (!options_.is_storage) vkCmdClearColorImage(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &whole);
    VISOR_GPU_ZONE_END(clear, submitter_.timed, commands);
    if (options_.overlay != nullptr) draw_overlay(commands, image);
    change_layout(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    submitter_.submit(image.drawn);
    return index;
}

void Screen::draw_all(const std::vector<Screen*>& screens) {
    std::vector<std::uint32_t> indexes;
    std::vector<VkSemaphore> drawn;
    std::vector<VkSwapchainKHR> swapchains;
    for (Screen* const screen : screens) {
        const std::uint32_t index = indexes.emplace_back(screen->render());
        drawn.push_back(screen->images_[index].drawn);
        swapchains.push_back(screen->swapchain_);
    }
    const auto count = static_cast<std::uint32_t>(screens.size());
    std::vector<VkResult> results(count);
    const VkPresentInfoKHR present{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   nullptr,
                                   count,
                                   drawn.data(),
                                   count,
                                   swapchains.data(),
                                   indexes.data(),
                                   results.data()};
    vkQueuePresentKHR(screens.front()->device_.queues[0], &present);
    for (std::size_t index = 0; index < count; ++index) {
        const bool is_stale = results[index] == VK_ERROR_OUT_OF_DATE_KHR || results[index] == VK_SUBOPTIMAL_KHR;
        is_stale ? screens[index]->remake() : check(results[index]);
    }
}

void Screen::draw_overlay(VkCommandBuffer commands, const Image& image) const {
    const VkRenderingAttachmentInfo attachment{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                               .imageView = image.view,
                                               .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkRenderingInfo pass{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{}, extent_},
                               .layerCount = 1,
                               .colorAttachmentCount = 1,
                               .pColorAttachments = &attachment};
    change_layout(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBeginRendering(commands, &pass);
    VISOR_VULKAN_OVERLAY_DRAW(options_.overlay, commands, extent_);
    vkCmdEndRendering(commands);
}

}  // namespace game
