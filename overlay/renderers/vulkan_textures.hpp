// The device's copies of Dear ImGui's textures.
//
// A copy is a mapped storage buffer that the fragment shader filters itself. An image would need a
// transfer, which is not allowed inside the game's pass and is lost if the game discards the command
// buffer. ImGui only ever updates texels that no draw has used, so frames in flight are undisturbed.
#pragma once

#include <memory>
#include <vector>

#include <imgui.h>

#include "overlay/renderers/mapped_buffer.hpp"

namespace visor {

struct VulkanTexture {
    VulkanTexture(const RenderDevice& device, VkDescriptorSetLayout layout, const ImTextureData& source);

    ImTextureID id = ImTextureID_Invalid;
    int width;
    int height;
    MappedBuffer texels;  // RGBA, a word each
    DeviceObject<VkDescriptorPool> pool;
    VkDescriptorSet set = VK_NULL_HANDLE;
};

// Shared with the draws that are in flight.
using VulkanTextures = std::vector<std::shared_ptr<VulkanTexture>>;

// Answers ImGui's requests and makes `copies` match `sources`. A texture gets a new id whenever its
// texels change, so a renderer notices what another one answered, and several can serve one context.
void mirror_textures(const RenderDevice& device, VkDescriptorSetLayout layout, const ImVector<ImTextureData*>& sources,
                     VulkanTextures& copies);

// Null if there is none.
VulkanTexture* find_texture(const VulkanTextures& copies, ImTextureID id);

}  // namespace visor
