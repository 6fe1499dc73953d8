#include "plugin/vulkan_layer/painter.hpp"

#include "client/log.hpp"
#include "plugin/vulkan_layer/call_zone.hpp"

namespace visor::layer {
namespace {

constinit VisorSite drawing_site = call_site("Visor overlay");
// It takes over the present's semaphores, and some drivers wait for those on the CPU.
constinit VisorSite own_submit_site = call_site("Visor submit", VISOR_SITE_WAITING);

DeviceObject<VkRenderPass> make_pass(const VulkanDevice& device, VkFormat format) {
    const VkAttachmentDescription attachment{.format = format,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                             .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                             .initialLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                             .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{
        .pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS, .colorAttachmentCount = 1, .pColorAttachments = &color};
    // The game may have written the image in any way, and may present it with no semaphore.
    const VkSubpassDependency after_game{
        .srcSubpass = VK_SUBPASS_EXTERNAL,
        .dstSubpass = 0,
        .srcStageMask = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = 1,
                                      .pAttachments = &attachment,
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = 1,
                                      .pDependencies = &after_game};
    return {device.handle, device.table.vkCreateRenderPass, device.table.vkDestroyRenderPass, info,
            "vkCreateRenderPass"};
}

}  // namespace

VkSemaphore Painter::paint(Queue& queue, Swapchain& swapchain, std::uint32_t image,
                           std::span<const VkSemaphore> waits) noexcept {
    return guarded([&]() -> VkSemaphore {
        const std::lock_guard lock(mutex_);
        if (swapchain.obstacle.empty() && queue.has_graphics()) {
            try {
                return draw(queue, swapchain, image, waits);
            } catch (const std::exception& error) {
                swapchain.obstacle = error.what();
            }
        }
        decline(swapchain.obstacle.empty() ? "the game presents from a queue that cannot draw" : swapchain.obstacle);
        return VK_NULL_HANDLE;
    });
}

void Painter::finish(Swapchain& swapchain) noexcept {
    const std::lock_guard lock(mutex_);
    for (Draw& draw : draws_) {
        if (draw.swapchain != &swapchain) continue;
        draw.commands->wait();
        draw.swapchain = nullptr;
    }
    guarded([&] {
        Retired retired{draw_count_ + 4 * draws_in_flight, swapchain.take_semaphores()};
        if (!retired.semaphores.empty()) retired_.push_back(std::move(retired));
    });
}

// The renderer outlives swapchains, so that a resize compiles no pipeline.
VkRenderPass Painter::aim_at(const Swapchain& swapchain) {
    DeviceObject<VkRenderPass>& pass = passes_[swapchain.format];
    if (pass.get() == VK_NULL_HANDLE) pass = make_pass(device_, swapchain.format);
    const RenderTarget target{.format = swapchain.format,
                              .color_space = swapchain.color_space,
                              .render_pass = pass.get(),
                              .frames_in_flight = draws_in_flight};
    if (!overlay_) {
        overlay_.emplace(Host::layer, RenderDevice{device_.handle, device_.table, device_.memory}, target);
    } else if (target_ != target) {
        overlay_->set_target(target);
    }
    target_ = target;
    return pass.get();
}

VkSemaphore Painter::draw(Queue& queue, Swapchain& swapchain, std::uint32_t image, std::span<const VkSemaphore> waits) {
    const VkRenderPass pass = aim_at(swapchain);
    if (!overlay_->wanted()) return VK_NULL_HANDLE;
    const CallZone zone(drawing_site);
    Draw& draw = draws_[draw_count_ % draws_in_flight];
    if (draw.commands && draw.commands->in_flight()) return VK_NULL_HANDLE;
    draw.swapchain = nullptr;
    if (!draw.commands || draw.commands->family() != queue.family()) draw.commands.emplace(device_, queue.family());
    draw.commands->reset();
    while (!retired_.empty() && retired_.front().until_draw <= draw_count_) {
        retired_.pop_front();
    }

    const Swapchain::Canvas& canvas = swapchain.canvas(image, pass);
    const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = pass,
                                      .framebuffer = canvas.framebuffer.get(),
                                      .renderArea = {{0, 0}, swapchain.extent}};
    const VkCommandBuffer commands = draw.commands->begin();
    device_.table.vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    const bool drawn = overlay_->draw(commands, swapchain.extent);
    device_.table.vkCmdEndRenderPass(commands);
    // The renderer counts this draw even if it is never submitted, and the two counts must agree.
    if (drawn) ++draw_count_;
    draw.commands->end(commands);
    if (!drawn) return VK_NULL_HANDLE;

    const std::vector<VkPipelineStageFlags> stages(waits.size(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    const VkSubmitInfo batch{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                             .waitSemaphoreCount = static_cast<std::uint32_t>(waits.size()),
                             .pWaitSemaphores = waits.data(),
                             .pWaitDstStageMask = stages.data(),
                             .commandBufferCount = 1,
                             .pCommandBuffers = &commands,
                             .signalSemaphoreCount = 1,
                             .pSignalSemaphores = &canvas.drawn.get()};
    draw.commands->close([&](VkFence fence) {
        const CallZone submitting(own_submit_site);
        return queue.submit(device_.table.vkQueueSubmit, std::span(&batch, 1), fence, Work::overlay);
    });
    draw.swapchain = &swapchain;
    return canvas.drawn.get();
}

void Painter::decline(const std::string& reason) {
    if (overlay_) overlay_->suspend();
    target_.reset();
    if (reason == reported_reason_) return;
    reported_reason_ = reason;
    log_line("the overlay is off, and recording goes on: " + reason);
}

}  // namespace visor::layer
