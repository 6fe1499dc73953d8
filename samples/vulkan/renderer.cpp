#include "samples/vulkan/renderer.hpp"

#include <utility>

#include <visor/vulkan.hpp>

namespace sample {
namespace {

// Of a frame that the GPU has finished.
void hand_over(Thumbnail& thumbnail, std::uint64_t frame_number) {
    const std::optional<std::uint64_t> taken = std::exchange(thumbnail.of_frame, std::nullopt);
    if (!taken || frame_number - *taken > 15) return;
    VISOR_ZONE("Hand over thumbnail");
    VISOR_FRAME_IMAGE(thumbnail.pixels.mapped, Thumbnail::size.width, Thumbnail::size.height, 4 * Thumbnail::size.width,
                      static_cast<std::uint32_t>(frame_number - *taken));
}

}  // namespace

Renderer::Renderer(SDL_Window* window, bool vsync) : vsync_(vsync), device_(window) {
    start_gpu_zones();
    start_overlay();
}

void Renderer::start_gpu_zones() {
    VisorVulkanSettings settings;
    VISOR_VULKAN_DEFAULT_SETTINGS(&settings);
    settings.get_instance_proc_addr = vkGetInstanceProcAddr;
    settings.instance = device_.instance;
    settings.physical_device = device_.physical;
    settings.device = device_;
    settings.calibrated_timestamps = device_.has_calibrated_timestamps;
    settings.host_query_reset = true;
    visor_ = VISOR_VULKAN_CREATE(&settings);
    gpu_ = VISOR_VULKAN_QUEUE(visor_, device_.queue, device_.family, "Graphics");
}

void Renderer::start_overlay() {
    VisorVulkanTarget target = VISOR_VULKAN_TARGET(pipelines_.window_format);
    target.render_pass = pipelines_.overlay_pass;
    overlay_ = VISOR_VULKAN_OVERLAY_CREATE(visor_, &target);
}

Renderer::~Renderer() {
    vkDeviceWaitIdle(device_);
    VISOR_VULKAN_OVERLAY_DESTROY(overlay_);
    VISOR_VULKAN_DESTROY(visor_);
}

void Renderer::draw(const Scene& scene, std::uint64_t frame_number, VkExtent2D size) {
    VISOR_ZONE("Render");
    if (stale_ || size.width != size_.width || size.height != size_.height) {
        if (!prepare_targets(size)) return;
    }
    Frame& frame = frames_.next();
    const std::optional<std::uint32_t> image = acquire(frame);
    if (!image) return;
    const Target& target = targets_->window[*image];
    hand_over(frame.thumbnail, frame_number);
    if (target.readable != VK_NULL_HANDLE && VISOR_PARAMETER_BOOL("Frame images", true))
        frame.thumbnail.of_frame = frame_number;
    frames_.fill(*frame.upload, scene);
    record(frame, target, scene);
    submit(frame, target);
    present(*image, target);
}

bool Renderer::prepare_targets(VkExtent2D size) {
    const VkExtent2D extent = surface_extent(device_, size);
    if (extent.width == 0 || extent.height == 0) return false;
    check(vkDeviceWaitIdle(device_), "wait for the device");
    targets_.reset();  // a window has one swapchain at a time
    targets_ = std::make_unique<Targets>(device_, pipelines_, extent, vsync_);
    size_ = size;
    stale_ = false;
    return true;
}

std::optional<std::uint32_t> Renderer::acquire(const Frame& frame) {
    VISOR_WAIT("Wait for GPU");
    check(vkWaitForFences(device_, 1, &frame.done, VK_TRUE, UINT64_MAX), "wait for a frame");
    std::uint32_t image = 0;
    const VkResult result =
        vkAcquireNextImageKHR(device_, targets_->swapchain, UINT64_MAX, frame.acquired, VK_NULL_HANDLE, &image);
    stale_ = result != VK_SUCCESS;
    if (result == VK_ERROR_OUT_OF_DATE_KHR) return std::nullopt;
    check(result, "acquire an image");
    return image;
}

void Renderer::record(const Frame& frame, const Target& target, const Scene& scene) {
    VISOR_ZONE("Record commands");
    check(vkResetCommandPool(device_, frame.pool, 0), "reset a command pool");
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VISOR_GPU_DISCARD(gpu_, frame.commands);
    check(vkBeginCommandBuffer(frame.commands, &info), "begin a command buffer");
    Passes{pipelines_,    targets_->offscreen, target, scene,   frame.commands,
           frame.buffers, frame.thumbnail,     gpu_,   overlay_}
        .record();
    check(vkEndCommandBuffer(frame.commands), "end a command buffer");
}

void Renderer::submit(const Frame& frame, const Target& target) {
    VISOR_ZONE("Submit");
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .waitSemaphoreCount = 1,
                            .pWaitSemaphores = &frame.acquired,
                            .pWaitDstStageMask = &stage,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &frame.commands,
                            .signalSemaphoreCount = 1,
                            .pSignalSemaphores = &target.drawn};
    check(vkResetFences(device_, 1, &frame.done), "reset a fence");
    VISOR_GPU_SUBMIT(gpu_, 1, &info);
    check(vkQueueSubmit(device_.queue, 1, &info, frame.done), "submit a frame");
}

void Renderer::present(std::uint32_t image, const Target& target) {
    VISOR_WAIT("Present");
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &target.drawn,
                                .swapchainCount = 1,
                                .pSwapchains = &targets_->swapchain,
                                .pImageIndices = &image};
    const VkResult result = vkQueuePresentKHR(device_.queue, &info);
    if (result != VK_ERROR_OUT_OF_DATE_KHR) check(result, "present");
    if (result != VK_SUCCESS) stale_ = true;
}

}  // namespace sample
