// What the scenes draw with: one image of four layers, a buffer, and pipelines. It knows nothing of Visor.
#pragma once

#include <functional>

#include "tests/support/vulkan/headless_device.hpp"

namespace scenes {

using visor::test::HeadlessDevice;
using visor::test::require_success;

class Stage {
public:
    static constexpr std::uint32_t side = 256;
    static constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;

    explicit Stage(HeadlessDevice::Options options = {});
    // Prints what the validation layer has found.
    ~Stage();
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    void name(VkObjectType type, const void* object, const char* text) const;

    using Record = std::function<void(VkCommandBuffer)>;
    VkCommandBuffer primary(const Record& record, VkCommandBufferUsageFlags usage = 0,
                            const char* name = nullptr) const;
    // It continues the classic pass if `usage` says so.
    VkCommandBuffer secondary(const Record& record, VkCommandBufferUsageFlags usage) const;
    // In one batch. Returns the nanoseconds from the submit to the fence.
    std::int64_t run(const std::vector<VkCommandBuffer>& buffers) const;

    // None of these passes clears the image.
    void begin_pass(VkCommandBuffer commands, VkSubpassContents contents = VK_SUBPASS_CONTENTS_INLINE) const;
    void begin_rendering(VkCommandBuffer commands, VkRenderingFlags flags = 0, std::uint32_t view_mask = 0) const;
    // With `vertices` 0 it costs the GPU nothing.
    void draw(VkCommandBuffer commands, VkPipeline pipeline, int count, std::uint32_t vertices = 3) const;
    void copy_image_to_buffer(VkCommandBuffer commands) const;
    VkPipeline make_compute_pipeline();
    VkSemaphore make_semaphore(VkSemaphoreType type);
    // Of the buffer.
    std::size_t checksum() const;

    HeadlessDevice gpu;
    VkImage image{};
    VkBuffer buffer{};
    VkRenderPass pass{};
    VkPipeline classic{};
    VkPipeline dynamic{};

private:
    template <typename Handle, typename Create, typename Info>
    Handle make(Create create, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info);
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags);
    void make_targets();
    VkPipeline make_pipeline(VkRenderPass for_pass);

    std::vector<std::function<void()>> destroyers_;
    VkImageView view_{};
    VkFramebuffer framebuffer_{};
    VkDeviceMemory buffer_memory_{};
    VkPipelineLayout layout_{};
    VkFence fence_{};
};

void begin_label(VkCommandBuffer commands, const char* name);
// Between everything and everything.
void barrier(VkCommandBuffer commands);

}  // namespace scenes
