#include "samples/vulkan/passes.hpp"

#include <visor/vulkan.hpp>

#include "samples/game/categories.hpp"

namespace sample {
namespace {

Vec2 size_of(const Target& target) {
    return {static_cast<float>(target.extent.width), static_cast<float>(target.extent.height)};
}

void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to) {
    const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                 .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                 .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    vkCmdPipelineBarrier(commands, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

VkOffset3D corner_of(VkExtent2D extent) {
    return {static_cast<std::int32_t>(extent.width), static_cast<std::int32_t>(extent.height), 1};
}

struct ImageUse {
    VkImageLayout layout;
    VkPipelineStageFlags stage;
    VkAccessFlags access;
};

constexpr ImageUse as_attachment{VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                 VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                 VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
constexpr ImageUse as_source{VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                             VK_ACCESS_TRANSFER_READ_BIT};
constexpr ImageUse as_destination{VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                  VK_ACCESS_TRANSFER_WRITE_BIT};

void change_use(VkCommandBuffer commands, VkImage image, const ImageUse& from, const ImageUse& to) {
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .srcAccessMask = from.access,
                                      .dstAccessMask = to.access,
                                      .oldLayout = from.layout,
                                      .newLayout = to.layout,
                                      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .image = image,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, from.stage, to.stage, 0, 0, nullptr, 0, nullptr, 1, &change);
}

}  // namespace

void Passes::record() const {
    for (const VkPipelineBindPoint point : {VK_PIPELINE_BIND_POINT_COMPUTE, VK_PIPELINE_BIND_POINT_GRAPHICS}) {
        vkCmdBindDescriptorSets(commands, point, pipelines.layout, 0, 1, &buffers, 0, nullptr);
    }
    push_constants({});
    move_sparks();
    draw_glow();
    if (scene.reflections > 0) draw_reflections();
    draw_scene();
    if (thumbnail.of_frame) take_thumbnail();
    draw_overlay();
}

void Passes::move_sparks() const {
    VISOR_GPU_ZONE(gpu, commands, "Move sparks");
    constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    barrier(commands, compute | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT, compute);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines.move_sparks);
    vkCmdDispatch(commands, burst_slots, 1, 1);
    barrier(commands, compute, VK_PIPELINE_STAGE_VERTEX_SHADER_BIT);
}

// Leaves the nebula, lit by the sprites, in the second offscreen target.
void Passes::draw_glow() const {
    VISOR_GPU_ZONE(gpu, commands, "Glow");
    {
        VISOR_GPU_ZONE(gpu, commands, "Lights");
        begin_pass(pipelines.offscreen_pass, offscreen[0]);
        draw_quads(pipelines.glow_sprites, scene.glowing);
        vkCmdEndRenderPass(commands);
    }
    {
        VISOR_GPU_ZONE(gpu, commands, "Blur");
        filter(pipelines.blur, offscreen[0], offscreen[1], {1, 0});
        filter(pipelines.blur, offscreen[1], offscreen[0], {0, 1});
    }
    VISOR_GPU_ZONE(gpu, commands, "Nebula");
    filter(pipelines.nebula, offscreen[0], offscreen[1], {});
}

// Stands in for baking all of a level's reflection probes in one frame.
void Passes::draw_reflections() const {
    VISOR_GPU_ZONE(gpu, commands, "Bake reflections");
    for (std::uint32_t done = 0; done < scene.reflections; ++done) {
        scene_pass();
    }
}

// Zones go around passes: inside one, a GPU that draws tile by tile has no time for a single draw.
void Passes::draw_scene() const {
    VISOR_GPU_ZONE_EX(gpu, commands, "Scene", 0x3FBF9F, category_drawing);
    scene_pass();
}

// Before the overlay is drawn, which would be in the way.
void Passes::take_thumbnail() const {
    VISOR_GPU_ZONE(gpu, commands, "Thumbnail");
    change_use(commands, window.readable, as_attachment, as_source);
    change_use(commands, thumbnail.image, {VK_IMAGE_LAYOUT_UNDEFINED, VK_PIPELINE_STAGE_TRANSFER_BIT}, as_destination);
    const VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit blit{color, {{}, corner_of(window.extent)}, color, {{}, corner_of(Thumbnail::size)}};
    vkCmdBlitImage(commands, window.readable, as_source.layout, thumbnail.image, as_destination.layout, 1, &blit,
                   VK_FILTER_LINEAR);
    change_use(commands, window.readable, as_source, as_attachment);
    change_use(commands, thumbnail.image, as_destination, as_source);
    const VkBufferImageCopy copy{.imageSubresource = color,
                                 .imageExtent = {Thumbnail::size.width, Thumbnail::size.height, 1}};
    vkCmdCopyImageToBuffer(commands, thumbnail.image, as_source.layout, thumbnail.pixels.handle, 1, &copy);
    const VkMemoryBarrier written{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, as_destination.access,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, as_destination.stage, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &written, 0, nullptr, 0,
                         nullptr);
}

void Passes::draw_overlay() const {
    VISOR_GPU_ZONE(gpu, commands, "Overlay");
    begin_pass(pipelines.overlay_pass, window);
    VISOR_VULKAN_OVERLAY_DRAW(overlay, commands, window.extent);
    vkCmdEndRenderPass(commands);
}

void Passes::scene_pass() const {
    begin_pass(pipelines.scene_pass, window);
    fill_from(pipelines.backdrop, offscreen[1]);
    draw_quads(pipelines.sprites, scene.sprites.size());
    draw_quads(pipelines.sparks, burst_slots * sparks_per_burst);
    vkCmdEndRenderPass(commands);
}

void Passes::begin_pass(VkRenderPass pass, const Target& target) const {
    const VkClearValue black{};
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pass,
                                     .framebuffer = target.framebuffer,
                                     .renderArea = {{}, target.extent},
                                     .clearValueCount = 1,
                                     .pClearValues = &black};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    const VkViewport viewport{0, 0, size_of(target).x, size_of(target).y, 0, 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

void Passes::push_constants(Vec2 stride) const {
    const Vec2 size = size_of(window);
    const Vec2 scale = Vec2{2 / size.x, 2 / size.y} * pixels_per_unit(size);
    const Constants constants{scale, stride, scene.time, scene.elapsed, scene.sector};
    vkCmdPushConstants(commands, pipelines.layout, all_stages, 0, sizeof constants, &constants);
}

void Passes::filter(VkPipeline pipeline, const Target& source, const Target& target, Vec2 direction) const {
    begin_pass(pipelines.offscreen_pass, target);
    push_constants({direction.x / size_of(source).x, direction.y / size_of(source).y});
    fill_from(pipeline, source);
    vkCmdEndRenderPass(commands);
}

void Passes::fill_from(VkPipeline pipeline, const Target& source) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines.layout, 1, 1, &source.sampled, 0,
                            nullptr);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

void Passes::draw_quads(VkPipeline pipeline, std::size_t count) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, static_cast<std::uint32_t>(count) * 6, 1, 0, 0);
}

}  // namespace sample
