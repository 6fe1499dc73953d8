#include "samples/vulkan/frames.hpp"

#include <visor/visor.hpp>

#include "samples/game/categories.hpp"

namespace sample {
namespace {

Frame make_frame(const Device& device, Owner& owner, const Pipelines& pipelines, VkBuffer sparks) {
    Frame frame{};
    frame.pool = owner.make(device, vkCreateCommandPool, vkDestroyCommandPool,
                            {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = device.family});
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = frame.pool, .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(device, &info, &frame.commands), "allocate a command buffer");
    frame.done = owner.make(device, vkCreateFence, vkDestroyFence,
                            {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT});
    frame.acquired =
        owner.make(device, vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});

    const Buffer upload = device.make_buffer(owner, sizeof(Upload), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    frame.upload = static_cast<Upload*>(upload.mapped);
    frame.buffers = device.allocate_set(owner, pipelines.buffers_layout, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2});
    const std::array<VkDescriptorBufferInfo, 2> buffers = {
        {{upload.handle, 0, VK_WHOLE_SIZE}, {sparks, 0, VK_WHOLE_SIZE}}};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = frame.buffers,
                                     .descriptorCount = buffers.size(),
                                     .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                     .pBufferInfo = buffers.data()};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);

    constexpr VkExtent2D size = Thumbnail::size;
    frame.thumbnail = {device.make_image(owner, VK_FORMAT_R8G8B8A8_UNORM, size,
                                         VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
                       device.make_buffer(owner, 4 * size.width * size.height, VK_BUFFER_USAGE_TRANSFER_DST_BIT)};
    return frame;
}

}  // namespace

Frames::Frames(const Device& device, const Pipelines& pipelines) {
    const Buffer sparks =
        device.make_buffer(owner_, burst_slots * sparks_per_burst * spark_bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    for (Frame& frame : frames_) {
        frame = make_frame(device, owner_, pipelines, sparks.handle);
    }
}

void Frames::fill(Upload& upload, const Scene& scene) {
    VISOR_ZONE_EX(zone, "Upload", 0, category_drawing);
    upload.bursts.fill({});
    for (const Burst& burst : scene.bursts) {
        upload.bursts[burst_count_++ % burst_slots] = burst;
    }
    std::ranges::copy(scene.sprites, upload.sprites.begin());
}

}  // namespace sample
