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

}  // namespace

void Passes::record() const {
    for (const VkPipelineBindPoint point : {VK_PIPELINE_BIND_POINT_COMPUTE, VK_PIPELINE_BIND_POINT_GRAPHICS}) {
        vkCmdBindDescriptorSets(commands, point, pipelines.layout, 0, 1, &buffers, 0, nullptr);
    }
    push_constants({});
    move_sparks();
    draw_glow();
    draw_scene();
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

// Zones go around passes: inside one, a GPU that draws tile by tile has no time for a single draw.
void Passes::draw_scene() const {
    VISOR_GPU_ZONE_EX(gpu, commands, "Scene", 0x3FBF9F, category_drawing);
    begin_pass(pipelines.scene_pass, window);
    fill_from(pipelines.backdrop, offscreen[1]);
    draw_quads(pipelines.sprites, scene.sprites.size());
    draw_quads(pipelines.sparks, burst_slots * sparks_per_burst);
    vkCmdEndRenderPass(commands);
}

void Passes::draw_overlay() const {
    VISOR_GPU_ZONE(gpu, commands, "Overlay");
    begin_pass(pipelines.overlay_pass, window);
    VISOR_VULKAN_OVERLAY_DRAW(overlay, commands, window.extent);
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
