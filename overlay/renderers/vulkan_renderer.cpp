#include "overlay/renderers/vulkan_renderer.hpp"

#include <algorithm>
#include <bit>

namespace visor {
namespace {

constexpr std::size_t least_geometry_bytes = 256 << 10;
constexpr VkIndexType index_type = sizeof(ImDrawIdx) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32;

std::size_t vertex_bytes(const ImDrawData& data) {
    return data.TotalVtxCount * sizeof(ImDrawVert);
}

void write_geometry(const RenderDevice& device, const ImDrawData& data, MappedBuffer& buffer) {
    const std::size_t size = vertex_bytes(data) + data.TotalIdxCount * sizeof(ImDrawIdx);
    if (buffer.size() < size) {
        buffer = {device, std::max(std::bit_ceil(size), least_geometry_bytes),
                  VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT, MappedBuffer::Closest::cpu};
    }
    auto* vertices = reinterpret_cast<ImDrawVert*>(buffer.data());
    auto* indices = reinterpret_cast<ImDrawIdx*>(buffer.data() + vertex_bytes(data));
    for (const ImDrawList* list : data.CmdLists) {
        vertices = std::copy(list->VtxBuffer.begin(), list->VtxBuffer.end(), vertices);
        indices = std::copy(list->IdxBuffer.begin(), list->IdxBuffer.end(), indices);
    }
}

VkRect2D scissor_for(const ImVec4& clip, const ImVec2& size) {
    // Written so that NaN gives 0.
    const auto pixel = [](float at, float limit) {
        return at > 0 ? static_cast<std::int32_t>(std::min(at, limit)) : 0;
    };
    const VkOffset2D from{pixel(clip.x, size.x), pixel(clip.y, size.y)};
    return {from,
            {static_cast<std::uint32_t>(std::max(pixel(clip.z, size.x) - from.x, 0)),
             static_cast<std::uint32_t>(std::max(pixel(clip.w, size.y) - from.y, 0))}};
}

}  // namespace

VulkanRenderer::VulkanRenderer(const RenderDevice& device, const RenderTarget& target)
    : device_(device), target_(target), layout_(device) {}

void VulkanRenderer::set_target(const RenderTarget& target) {
    // An equal handle proves nothing of a render pass: drivers reuse those of destroyed ones.
    if (target != target_ || target.render_pass != VK_NULL_HANDLE) pipeline_.reset();
    if (target.frames_in_flight > target_.frames_in_flight) {
        for (Frame& frame : frames_) {
            frame.free_from += target.frames_in_flight - target_.frames_in_flight;
        }
    }
    target_ = target;
}

bool VulkanRenderer::draw(VkCommandBuffer commands, const ImDrawData& data, std::uint64_t serial) {
    if (data.Textures) mirror_textures(device_, layout_.texture.get(), *data.Textures, textures_);
    if (data.TotalIdxCount == 0 || data.DisplaySize.x < 1 || data.DisplaySize.y < 1) return false;
    if (!pipeline_) pipeline_ = std::make_shared<DeviceObject<VkPipeline>>(make_pipeline(device_, layout_, target_));

    const auto same = std::ranges::find_if(frames_, [&](const Frame& earlier) {
        return serial != 0 && earlier.serial == serial && earlier.pipeline == pipeline_ &&
               earlier.textures == textures_;
    });
    const bool is_new = same == frames_.end();
    Frame& frame = is_new ? free_frame() : *same;
    if (is_new) {
        frame.serial = 0;
        write_geometry(device_, data, frame.geometry);
        frame.serial = serial;
        frame.pipeline = pipeline_;
        frame.textures = textures_;
    }
    frame.free_from = draws_++ + target_.frames_in_flight;

    bind(commands, data, frame);
    draw_lists(commands, data);
    return true;
}

// The one that has been free for longest, so that none keeps an old pipeline or texture for ever.
VulkanRenderer::Frame& VulkanRenderer::free_frame() {
    const auto oldest = std::ranges::min_element(frames_, {}, &Frame::free_from);
    return oldest != frames_.end() && oldest->free_from <= draws_ ? *oldest : frames_.emplace_back();
}

void VulkanRenderer::bind(VkCommandBuffer commands, const ImDrawData& data, const Frame& frame) const {
    const VolkDeviceTable& vk = device_.table;
    const VkViewport viewport{0, 0, data.DisplaySize.x, data.DisplaySize.y, 0, 1};
    const VkDeviceSize start = 0;
    vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, frame.pipeline->get());
    vk.vkCmdSetViewport(commands, 0, 1, &viewport);
    vk.vkCmdBindVertexBuffers(commands, 0, 1, &frame.geometry.handle(), &start);
    vk.vkCmdBindIndexBuffer(commands, frame.geometry.handle(), vertex_bytes(data), index_type);
}

void VulkanRenderer::draw_lists(VkCommandBuffer commands, const ImDrawData& data) const {
    const VolkDeviceTable& vk = device_.table;
    const VkPipelineLayout layout = layout_.pipeline.get();
    const VulkanTexture* bound = nullptr;
    std::uint32_t first_index = 0;
    std::uint32_t first_vertex = 0;
    for (const ImDrawList* list : data.CmdLists) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            const VkRect2D scissor = scissor_for(command.ClipRect, data.DisplaySize);
            if (command.ElemCount == 0 || scissor.extent.width == 0 || scissor.extent.height == 0) continue;
            const VulkanTexture* texture = find_texture(textures_, command.GetTexID());
            if (!texture) continue;
            if (texture != bound) {
                const DrawConstants constants{{2 / data.DisplaySize.x, 2 / data.DisplaySize.y},
                                              {texture->width, texture->height}};
                vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &texture->set, 0,
                                           nullptr);
                vk.vkCmdPushConstants(commands, layout, DrawConstants::stages, 0, sizeof constants, &constants);
                bound = texture;
            }
            vk.vkCmdSetScissor(commands, 0, 1, &scissor);
            vk.vkCmdDrawIndexed(commands, command.ElemCount, 1, first_index + command.IdxOffset,
                                static_cast<std::int32_t>(first_vertex + command.VtxOffset), 0);
        }
        first_index += list->IdxBuffer.Size;
        first_vertex += list->VtxBuffer.Size;
    }
}

}  // namespace visor
