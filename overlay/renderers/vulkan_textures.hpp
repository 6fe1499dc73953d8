// The device's copies of Dear ImGui's textures.
//
// A copy is a mapped storage buffer that the fragment shader filters itself. An image would need a
// transfer, which is not allowed inside the game's pass and is lost if the game discards the command
// buffer. ImGui only ever updates texels that no draw has used, so frames in flight are undisturbed.
#pragma once

#include "overlay/renderers/mapped_buffer.hpp"
#include "overlay/renderers/texture_copies.hpp"

namespace visor {

struct VulkanTexture {
    VulkanTexture(const RenderDevice& device, VkDescriptorSetLayout layout, const ImTextureData& source);

    void update(const ImTextureData& source, ImTextureRect area);

    ImTextureID id = ImTextureID_Invalid;
    int width;
    int height;
    MappedBuffer texels;  // RGBA, a word each
    DeviceObject<VkDescriptorPool> pool;
    VkDescriptorSet set = VK_NULL_HANDLE;
};

}  // namespace visor
