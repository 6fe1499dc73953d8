// The renderer's one pipeline, and the layout of what its shaders read.
#pragma once

#include <cstdint>

#include "client/vulkan/device_object.hpp"
#include "overlay/renderers/vulkan_target.hpp"

namespace visor {

// The shaders' push constants.
struct DrawConstants {
    static constexpr VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

    float to_clip[2];  // clip-space units per pixel
    std::int32_t texture_size[2];
};

struct ShaderLayout {
    explicit ShaderLayout(const RenderDevice& device);

    DeviceObject<VkDescriptorSetLayout> texture;
    DeviceObject<VkPipelineLayout> pipeline;
};

DeviceObject<VkPipeline> make_pipeline(const RenderDevice& device, const ShaderLayout& layout,
                                       const RenderTarget& target);

}  // namespace visor
