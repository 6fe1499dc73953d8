#include "tests/overlay/renderers/offscreen_swapchain.hpp"

#include <utility>

namespace visor::test {
namespace {

constexpr VkImageAspectFlags depth_aspects = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
constexpr VkImageSubresourceLayers color_layer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

// On this image alone, so that it hides no hazard on the overlay's buffers.
void barrier(VkCommandBuffer commands, VkImage image, VkImageLayout from,
             VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT) {
    if (image == VK_NULL_HANDLE) return;
    const VkImageMemoryBarrier info{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = any_access,
                                    .dstAccessMask = any_access,
                                    .oldLayout = from,
                                    .newLayout = general,
                                    .image = image,
                                    .subresourceRange = {aspects, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &info);
}

}  // namespace

Picture OffscreenSwapchain::Shot::picture() const {
    const auto* words = static_cast<const std::uint32_t*>(texels);
    Picture picture{
        static_cast<int>(extent.width), static_cast<int>(extent.height), {words, words + extent.width * extent.height}};
    for (std::uint32_t& pixel : picture.pixels) {
        pixel &= 0xFFFFFF;
    }
    return picture;
}

OffscreenSwapchain::OffscreenSwapchain(const HeadlessDevice& gpu, const Options& options)
    : gpu_(gpu), options_(options) {
    if (!options.dynamic_rendering) make_pass();
    while (slots_.size() < options.images) {
        slots_.push_back(make_slot());
    }
}

OffscreenSwapchain::~OffscreenSwapchain() {
    finish();
    for (const Slot& slot : slots_) {
        vkFreeCommandBuffers(gpu_.device, gpu_.command_pool, 1, &slot.commands);
        vkDestroyFence(gpu_.device, slot.fence, nullptr);
        vkDestroyBuffer(gpu_.device, slot.readback, nullptr);
        vkDestroyFramebuffer(gpu_.device, slot.framebuffer, nullptr);
        for (const Image& image : {slot.color, slot.depth, slot.resolved}) {
            vkDestroyImageView(gpu_.device, image.view, nullptr);
            vkDestroyImage(gpu_.device, image.handle, nullptr);
        }
    }
    for (VkDeviceMemory memory : memory_) {
        vkFreeMemory(gpu_.device, memory, nullptr);
    }
    vkDestroyRenderPass(gpu_.device, pass_, nullptr);
}

void OffscreenSwapchain::make_pass() {
    const bool has_depth = options_.depth_stencil != VK_FORMAT_UNDEFINED;
    const auto describe = [&](VkFormat format) {
        return VkAttachmentDescription{.format = format,
                                       .samples = options_.samples,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .initialLayout = general,
                                       .finalLayout = general};
    };
    const VkAttachmentDescription attachments[] = {describe(options_.format), describe(options_.depth_stencil)};
    const VkAttachmentReference color{0, general};
    const VkAttachmentReference depth{1, general};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1,
                                       .pColorAttachments = &color,
                                       .pDepthStencilAttachment = has_depth ? &depth : nullptr};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = has_depth ? 2U : 1U,
                                      .pAttachments = attachments,
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass};
    require_success(vkCreateRenderPass(gpu_.device, &info, nullptr, &pass_));
}

OffscreenSwapchain::Image OffscreenSwapchain::make_image(VkFormat format, VkSampleCountFlagBits samples,
                                                         VkImageAspectFlags aspects) {
    constexpr VkImageUsageFlags color_usage =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    constexpr VkImageUsageFlags depth_usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = format,
                                 .extent = {options_.extent.width, options_.extent.height, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = samples,
                                 .usage = aspects == depth_aspects ? depth_usage : color_usage};
    Image image;
    require_success(vkCreateImage(gpu_.device, &info, nullptr, &image.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu_.device, image.handle, &needs);
    memory_.push_back(gpu_.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT));
    require_success(vkBindImageMemory(gpu_.device, image.handle, memory_.back(), 0));
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image.handle,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format,
                                     .subresourceRange = {aspects, 0, 1, 0, 1}};
    require_success(vkCreateImageView(gpu_.device, &view, nullptr, &image.view));
    return image;
}

OffscreenSwapchain::Slot OffscreenSwapchain::make_slot() {
    Slot slot{.color = make_image(options_.format, options_.samples, VK_IMAGE_ASPECT_COLOR_BIT)};
    if (options_.depth_stencil != VK_FORMAT_UNDEFINED) {
        slot.depth = make_image(options_.depth_stencil, options_.samples, depth_aspects);
    }
    if (options_.samples != VK_SAMPLE_COUNT_1_BIT) {
        slot.resolved = make_image(options_.format, VK_SAMPLE_COUNT_1_BIT, VK_IMAGE_ASPECT_COLOR_BIT);
    }
    if (pass_ != VK_NULL_HANDLE) {
        const VkImageView views[] = {slot.color.view, slot.depth.view};
        const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = pass_,
                                           .attachmentCount = slot.depth.view != VK_NULL_HANDLE ? 2U : 1U,
                                           .pAttachments = views,
                                           .width = options_.extent.width,
                                           .height = options_.extent.height,
                                           .layers = 1};
        require_success(vkCreateFramebuffer(gpu_.device, &info, nullptr, &slot.framebuffer));
    }

    constexpr VkDeviceSize largest_texel = 8;
    const VkBufferCreateInfo buffer{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                    .size = largest_texel * options_.extent.width * options_.extent.height,
                                    .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    require_success(vkCreateBuffer(gpu_.device, &buffer, nullptr, &slot.readback));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu_.device, slot.readback, &needs);
    memory_.push_back(gpu_.allocate(needs, VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT));
    require_success(vkBindBufferMemory(gpu_.device, slot.readback, memory_.back(), 0));
    require_success(vkMapMemory(gpu_.device, memory_.back(), 0, VK_WHOLE_SIZE, 0, &slot.texels));

    const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    require_success(vkCreateFence(gpu_.device, &fence, nullptr, &slot.fence));
    return slot;
}

void OffscreenSwapchain::begin_pass(const Slot& slot) const {
    barrier(slot.commands, slot.color.handle, VK_IMAGE_LAYOUT_UNDEFINED);
    barrier(slot.commands, slot.depth.handle, VK_IMAGE_LAYOUT_UNDEFINED, depth_aspects);
    // Depth 0 hides whatever is tested against it.
    const VkClearValue clears[] = {{options_.background}, {}};
    if (pass_ != VK_NULL_HANDLE) {
        const VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         nullptr,
                                         pass_,
                                         slot.framebuffer,
                                         {{}, options_.extent},
                                         2,
                                         clears};
        vkCmdBeginRenderPass(slot.commands, &info, VK_SUBPASS_CONTENTS_INLINE);
        return;
    }
    const auto describe = [](VkImageView view, VkClearValue clear) {
        return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = view,
                                         .imageLayout = general,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                         .clearValue = clear};
    };
    const VkRenderingAttachmentInfo color = describe(slot.color.view, clears[0]);
    const VkRenderingAttachmentInfo depth = describe(slot.depth.view, clears[1]);
    const VkRenderingAttachmentInfo* any_depth = slot.depth.view != VK_NULL_HANDLE ? &depth : nullptr;
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{}, options_.extent},
                               .layerCount = 1,
                               .colorAttachmentCount = 1,
                               .pColorAttachments = &color,
                               .pDepthAttachment = any_depth,
                               .pStencilAttachment = any_depth};
    vkCmdBeginRendering(slot.commands, &info);
}

void OffscreenSwapchain::read_back(const Slot& slot) const {
    const VkExtent3D extent{options_.extent.width, options_.extent.height, 1};
    VkImage source = slot.color.handle;
    barrier(slot.commands, source, general);
    if (slot.resolved.handle != VK_NULL_HANDLE) {
        const VkImageResolve whole{color_layer, {}, color_layer, {}, extent};
        barrier(slot.commands, slot.resolved.handle, VK_IMAGE_LAYOUT_UNDEFINED);
        vkCmdResolveImage(slot.commands, source, general, slot.resolved.handle, general, 1, &whole);
        source = slot.resolved.handle;
        barrier(slot.commands, source, general);
    }
    const VkBufferImageCopy whole{.imageSubresource = color_layer, .imageExtent = extent};
    vkCmdCopyImageToBuffer(slot.commands, source, general, slot.readback, 1, &whole);
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(slot.commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         nullptr, 0, nullptr);
}

void OffscreenSwapchain::submit(const Slot& slot) const {
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &slot.commands};
    require_success(vkQueueSubmit(gpu_.queue, 1, &info, slot.fence));
}

void OffscreenSwapchain::retire(Slot& slot) const {
    if (!std::exchange(slot.in_flight, false)) return;
    if (options_.late) submit(slot);
    require_success(vkWaitForFences(gpu_.device, 1, &slot.fence, VK_TRUE, UINT64_MAX));
    require_success(vkResetFences(gpu_.device, 1, &slot.fence));
    if (slot.check) slot.check({options_.extent, slot.texels});
}

void OffscreenSwapchain::frame(const Record& record, const Check& check) {
    Slot& slot = slots_[next_++ % slots_.size()];
    retire(slot);
    vkFreeCommandBuffers(gpu_.device, gpu_.command_pool, 1, &slot.commands);
    slot.commands = gpu_.begin_commands(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    begin_pass(slot);
    record(slot.commands);
    (pass_ != VK_NULL_HANDLE ? vkCmdEndRenderPass : vkCmdEndRendering)(slot.commands);
    read_back(slot);
    require_success(vkEndCommandBuffer(slot.commands));
    if (!options_.late) submit(slot);
    slot.in_flight = true;
    slot.check = check;
}

void OffscreenSwapchain::finish() {
    for (std::size_t age = 0; age < slots_.size(); ++age) {
        retire(slots_[(next_ + age) % slots_.size()]);
    }
}

}  // namespace visor::test
