#include "samples/vulkan/passes.hpp"

#include <visor/vulkan.hpp>

namespace sample {
namespace {

constexpr std::uint32_t window_pass_color = 0x3FBF9F;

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
    draw_window();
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
        begin_pass(offscreen[0]);
        draw_quads(pipelines.glow_sprites, scene.first_glowing, scene.sprites.size());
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

void Passes::draw_window() const {
    VISOR_GPU_ZONE_EX(gpu, commands, "Window pass", window_pass_color, 0);
    begin_pass(window);
    {
        VISOR_GPU_ZONE(gpu, commands, "Backdrop");
        fill_from(pipelines.backdrop, offscreen[1]);
    }
    {
        VISOR_GPU_ZONE(gpu, commands, "Sprites");
        draw_quads(pipelines.sprites, 0, scene.sprites.size());
        draw_quads(pipelines.sparks, 0, burst_slots * sparks_per_burst);
    }
    VISOR_VULKAN_OVERLAY_DRAW(overlay, commands, window.extent);
    vkCmdEndRenderPass(commands);
}

void Passes::begin_pass(const Target& target) const {
    const VkClearValue black{};
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = target.pass,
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
    begin_pass(target);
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

void Passes::draw_quads(VkPipeline pipeline, std::size_t first, std::size_t end) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, static_cast<std::uint32_t>(end - first) * 6, 1, static_cast<std::uint32_t>(first) * 6, 0);
}

}  // namespace sample
