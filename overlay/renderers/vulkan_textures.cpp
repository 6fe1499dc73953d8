#include "overlay/renderers/vulkan_textures.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace visor {
namespace {

std::atomic<ImTextureID> last_id{0};

void copy_texels(const ImTextureData& source, int x, int y, int width, int height, VulkanTexture& copy) {
    for (int row = y; row < y + height; ++row) {
        const std::size_t first = static_cast<std::size_t>(row) * source.Width + x;
        const unsigned char* from = source.Pixels + first * source.BytesPerPixel;
        ImU32* to = reinterpret_cast<ImU32*>(copy.texels.data()) + first;
        if (source.Format == ImTextureFormat_RGBA32) {
            std::memcpy(to, from, width * sizeof(ImU32));
        } else {
            std::transform(from, from + width, to, [](unsigned char alpha) { return IM_COL32(255, 255, 255, alpha); });
        }
    }
}

void mirror_texture(const RenderDevice& device, VkDescriptorSetLayout layout, ImTextureData& source,
                    VulkanTextures& copies) {
    VulkanTexture* copy = source.Status == ImTextureStatus_WantCreate ? nullptr : find_texture(copies, source.TexID);
    if (!copy) {
        copy = copies.emplace_back(std::make_shared<VulkanTexture>(device, layout, source)).get();
    } else if (source.Status == ImTextureStatus_WantUpdates) {
        for (const ImTextureRect& area : source.Updates) {
            copy_texels(source, area.x, area.y, area.w, area.h, *copy);
        }
    }
    if (source.Status != ImTextureStatus_OK) {
        source.SetTexID(++last_id);
        source.SetStatus(ImTextureStatus_OK);
    }
    copy->id = source.TexID;
}

}  // namespace

VulkanTexture::VulkanTexture(const RenderDevice& device, VkDescriptorSetLayout layout, const ImTextureData& source)
    : width(source.Width),
      height(source.Height),
      texels(device, sizeof(ImU32) * width * height, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MappedBuffer::Closest::gpu) {
    copy_texels(source, 0, 0, width, height, *this);

    const VolkDeviceTable& vk = device.table;
    const VkDescriptorPoolSize one_buffer{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                               .maxSets = 1,
                                               .poolSizeCount = 1,
                                               .pPoolSizes = &one_buffer};
    pool = {device.handle, vk.vkCreateDescriptorPool, vk.vkDestroyDescriptorPool, pool_info, "vkCreateDescriptorPool"};

    const VkDescriptorSetAllocateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = pool.get(),
                                               .descriptorSetCount = 1,
                                               .pSetLayouts = &layout};
    require_success(vk.vkAllocateDescriptorSets(device.handle, &set_info, &set), "vkAllocateDescriptorSets");

    const VkDescriptorBufferInfo whole{texels.handle(), 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                     .pBufferInfo = &whole};
    vk.vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
}

void mirror_textures(const RenderDevice& device, VkDescriptorSetLayout layout, const ImVector<ImTextureData*>& sources,
                     VulkanTextures& copies) {
    for (ImTextureData* source : sources) {
        if (source->Status == ImTextureStatus_WantDestroy) {
            source->SetTexID(ImTextureID_Invalid);
            source->SetStatus(ImTextureStatus_Destroyed);
        } else if (source->Status != ImTextureStatus_Destroyed) {
            mirror_texture(device, layout, *source, copies);
        }
    }
    std::erase_if(copies, [&](const auto& copy) {
        return std::ranges::none_of(sources, [&](const ImTextureData* source) { return source->TexID == copy->id; });
    });
}

VulkanTexture* find_texture(const VulkanTextures& copies, ImTextureID id) {
    const auto found = std::ranges::find_if(copies, [&](const auto& copy) { return copy->id == id; });
    return found == copies.end() ? nullptr : found->get();
}

}  // namespace visor
