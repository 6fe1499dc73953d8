// The render passes and pipelines, none of which depends on the window's size.
#pragma once

#include "samples/game/vec2.hpp"
#include "samples/vulkan/device.hpp"

namespace sample {

constexpr VkFormat offscreen_format = VK_FORMAT_R8G8B8A8_UNORM;

// The push constants of every pipeline. shaders/constants.glsl mirrors them.
struct Constants {
    Vec2 scale;
    Vec2 stride;
    float time = 0;
    float elapsed = 0;
    std::uint32_t sector = 0;
};

constexpr VkShaderStageFlags all_stages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

struct Pipelines {
    explicit Pipelines(const Device& device);

    Owner owner;
    VkFormat window_format;
    VkRenderPass offscreen_pass;  // leaves its target ready to be sampled
    VkRenderPass scene_pass;
    VkRenderPass overlay_pass;  // draws over the scene, and leaves it ready to be presented

    VkDescriptorSetLayout buffers_layout;  // set 0: the frame's upload, and the sparks
    VkDescriptorSetLayout image_layout;    // set 1: a target to sample
    VkPipelineLayout layout;

    VkPipeline move_sparks;
    VkPipeline glow_sprites;
    VkPipeline blur;
    VkPipeline nebula;
    VkPipeline backdrop;
    VkPipeline sprites;
    VkPipeline sparks;
};

}  // namespace sample
