#include "overlay/renderers/vulkan_textures.hpp"

namespace visor {

VulkanTexture::VulkanTexture(const RenderDevice& device, VkDescriptorSetLayout layout, const ImTextureData& source)
    : width(source.Width),
      height(source.Height),
      texels(device, sizeof(ImU32) * width * height, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MappedBuffer::Closest::gpu) {
    update(source, whole_of(source));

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

void VulkanTexture::update(const ImTextureData& source, ImTextureRect area) {
    copy_texels(source, area, reinterpret_cast<ImU32*>(texels.data()) + std::size_t{area.y} * width + area.x, width);
}

}  // namespace visor
