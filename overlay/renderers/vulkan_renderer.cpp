#include "overlay/renderers/vulkan_renderer.hpp"

#include "overlay/renderers/draw_data.hpp"

namespace visor {

VulkanRenderer::VulkanRenderer(const RenderDevice& device, const RenderTarget& target)
    : device_(device), target_(target), layout_(device), frames_(target.frames_in_flight) {}

void VulkanRenderer::set_target(const RenderTarget& target) {
    // An equal handle proves nothing of a render pass: drivers reuse those of destroyed ones.
    if (target != target_ || target.render_pass != VK_NULL_HANDLE) pipeline_.reset();
    frames_.set_count(target.frames_in_flight);
    target_ = target;
}

bool VulkanRenderer::draw(VkCommandBuffer commands, const ImDrawData& data, std::uint64_t serial) {
    if (data.Textures) mirror(*data.Textures);
    if (!has_pixels(data)) return false;
    if (!pipeline_) pipeline_ = std::make_shared<DeviceObject<VkPipeline>>(make_pipeline(device_, layout_, target_));

    Frame* const same = frames_.find([&](const Frame& earlier) {
        return serial != 0 && earlier.serial == serial && earlier.pipeline == pipeline_ &&
               earlier.textures == textures_;
    });
    Frame& frame = same ? *same : frames_.free_frame();
    if (!same) {
        frame.serial = 0;
        if (frame.geometry.size() < geometry_bytes(data)) {
            frame.geometry = {device_, geometry_capacity(data),
                              VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                              MappedBuffer::Closest::cpu};
        }
        write_geometry(data, frame.geometry.data());
        frame.serial = serial;
        frame.pipeline = pipeline_;
        frame.textures = textures_;
    }
    frames_.use(frame);

    bind(commands, data, frame);
    draw_lists(commands, data);
    return true;
}

void VulkanRenderer::mirror(const ImVector<ImTextureData*>& sources) {
    const auto create = [this](const ImTextureData& source) {
        return std::make_shared<VulkanTexture>(device_, layout_.texture.get(), source);
    };
    mirror_textures(sources, textures_, create, [](VulkanTexture& copy, const ImTextureData& source) {
        for (const ImTextureRect& area : source.Updates) {
            copy.update(source, area);
        }
    });
}

void VulkanRenderer::bind(VkCommandBuffer commands, const ImDrawData& data, const Frame& frame) const {
    const VolkDeviceTable& vk = device_.table;
    const VkViewport viewport{0, 0, data.DisplaySize.x, data.DisplaySize.y, 0, 1};
    const VkDeviceSize start = 0;
    vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, frame.pipeline->get());
    vk.vkCmdSetViewport(commands, 0, 1, &viewport);
    vk.vkCmdBindVertexBuffers(commands, 0, 1, &frame.geometry.handle(), &start);
    vk.vkCmdBindIndexBuffer(commands, frame.geometry.handle(), vertex_bytes(data),
                            sizeof(ImDrawIdx) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
}

void VulkanRenderer::draw_lists(VkCommandBuffer commands, const ImDrawData& data) const {
    const VolkDeviceTable& vk = device_.table;
    const VkPipelineLayout layout = layout_.pipeline.get();
    const VulkanTexture* bound = nullptr;
    for_each_draw(data, [&](const IndexedDraw& draw) {
        const VulkanTexture* texture = find_texture(textures_, draw.texture);
        if (!texture) return;
        if (texture != bound) {
            const DrawConstants constants{{2 / data.DisplaySize.x, 2 / data.DisplaySize.y},
                                          {texture->width, texture->height}};
            vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &texture->set, 0,
                                       nullptr);
            vk.vkCmdPushConstants(commands, layout, DrawConstants::stages, 0, sizeof constants, &constants);
            bound = texture;
        }
        const VkRect2D scissor{
            {draw.left, draw.top},
            {static_cast<std::uint32_t>(draw.right - draw.left), static_cast<std::uint32_t>(draw.bottom - draw.top)}};
        vk.vkCmdSetScissor(commands, 0, 1, &scissor);
        vk.vkCmdDrawIndexed(commands, draw.indices, 1, draw.first_index, draw.first_vertex, 0);
    });
}

}  // namespace visor
