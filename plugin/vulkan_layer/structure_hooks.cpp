// The hooks for the commands that give a buffer its structure: labels, passes, pipelines and secondary buffers.
#include <bit>

#include "client/log.hpp"
#include "plugin/vulkan_layer/chain.hpp"
#include "plugin/vulkan_layer/command_pools.hpp"
#include "plugin/vulkan_layer/device.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace visor::layer {
namespace {

bool is_inline(VkSubpassContents contents) {
    return contents != VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS;
}

bool is_inline(const VkSubpassBeginInfo* info) {
    return is_inline(info->contents);
}

template <auto function, typename Contents>
VKAPI_ATTR void VKAPI_CALL begin_render_pass(VkCommandBuffer commands, const VkRenderPassBeginInfo* info,
                                             Contents contents) {
    CommandBuffer& buffer = buffer_of(commands);
    guarded([&] {
        const auto* const views = find_in_chain<VkRenderPassAttachmentBeginInfo>(
            info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
        const bool is_imageless = views != nullptr && views->attachmentCount > 0;
        buffer.begin_pass(
            {.call = "vkCmdBeginRenderPass",
             .pass = info->renderPass,
             .target = is_imageless ? ObjectKey(VK_OBJECT_TYPE_IMAGE_VIEW, views->pAttachments[0])
                                    : ObjectKey(VK_OBJECT_TYPE_FRAMEBUFFER, info->framebuffer),
             .extent = info->renderArea.extent,
             .shape = buffer.origin().device->objects.shape_of(info->renderPass).value_or(PassShape::unknown()),
             .is_inline = is_inline(contents)});
    });
    (buffer.next().*function)(commands, info, contents);
}

template <auto function, typename Contents, typename... End>
VKAPI_ATTR void VKAPI_CALL next_subpass(VkCommandBuffer commands, Contents contents, End... end) {
    CommandBuffer& buffer = buffer_of(commands);
    buffer.next_subpass(is_inline(contents));
    (buffer.next().*function)(commands, contents, end...);
}

PassStart start_of(const VkRenderingInfo& info) {
    const auto view_of = [](const VkRenderingAttachmentInfo* attachment) {
        return attachment != nullptr ? attachment->imageView : VK_NULL_HANDLE;
    };
    const VkImageView depth = view_of(info.pDepthAttachment);
    const VkImageView color = info.colorAttachmentCount > 0 ? view_of(info.pColorAttachments) : VK_NULL_HANDLE;
    return {.call = "vkCmdBeginRendering",
            .target = {VK_OBJECT_TYPE_IMAGE_VIEW, color != VK_NULL_HANDLE ? color : depth},
            .extent = info.renderArea.extent,
            .shape = {info.colorAttachmentCount, depth != VK_NULL_HANDLE,
                      static_cast<std::uint32_t>(std::popcount(info.viewMask))},
            .is_inline = (info.flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT) == 0,
            .resumes = (info.flags & VK_RENDERING_RESUMING_BIT) != 0,
            .suspends = (info.flags & VK_RENDERING_SUSPENDING_BIT) != 0};
}

template <auto function>
VKAPI_ATTR void VKAPI_CALL begin_rendering(VkCommandBuffer commands, const VkRenderingInfo* info) {
    CommandBuffer& buffer = buffer_of(commands);
    guarded([&] { buffer.begin_pass(start_of(*info)); });
    (buffer.next().*function)(commands, info);
}

VKAPI_ATTR void VKAPI_CALL begin_label(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
    CommandBuffer& buffer = buffer_of(commands);
    guarded([&] { buffer.begin_label(label->pLabelName); });
    if (const auto next = buffer.next().vkCmdBeginDebugUtilsLabelEXT) next(commands, label);
}

VKAPI_ATTR void VKAPI_CALL end_label(VkCommandBuffer commands) {
    CommandBuffer& buffer = buffer_of(commands);
    guarded([&] { buffer.end_label(); });
    if (const auto next = buffer.next().vkCmdEndDebugUtilsLabelEXT) next(commands);
}

VKAPI_ATTR void VKAPI_CALL bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    CommandBuffer& buffer = buffer_of(commands);
    buffer.bound(point) = pipeline;
    buffer.next().vkCmdBindPipeline(commands, point, pipeline);
}

VKAPI_ATTR void VKAPI_CALL bind_shaders(VkCommandBuffer commands, std::uint32_t count,
                                        const VkShaderStageFlagBits* stages, const VkShaderEXT* shaders) {
    CommandBuffer& buffer = buffer_of(commands);
    for (const VkShaderStageFlagBits stage : std::span(stages, count)) {
        const bool computes = stage == VK_SHADER_STAGE_COMPUTE_BIT;
        buffer.bound(computes ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS) = VK_NULL_HANDLE;
    }
    buffer.next().vkCmdBindShadersEXT(commands, count, stages, shaders);
}

VKAPI_ATTR void VKAPI_CALL execute_commands(VkCommandBuffer commands, std::uint32_t count,
                                            const VkCommandBuffer* secondaries) {
    CommandBuffer& buffer = buffer_of(commands);
    guarded([&] {
        for (const VkCommandBuffer secondary : std::span(secondaries, count)) {
            buffer.execute(buffer_of(secondary));
        }
    });
    buffer.next().vkCmdExecuteCommands(commands, count, secondaries);
}

}  // namespace

PFN_vkVoidFunction structure_hook(std::string_view name) {
    using Next = NextFunctions;
    using Begin = const VkSubpassBeginInfo*;
    using End = const VkSubpassEndInfo*;
    return find_hook(
        name, {{"vkCmdBeginDebugUtilsLabelEXT", begin_label},
               {"vkCmdBeginRenderPass", begin_render_pass<&Next::vkCmdBeginRenderPass, VkSubpassContents>},
               {"vkCmdBeginRenderPass2", begin_render_pass<&Next::vkCmdBeginRenderPass2, Begin>},
               {"vkCmdBeginRenderPass2KHR", begin_render_pass<&Next::vkCmdBeginRenderPass2KHR, Begin>},
               {"vkCmdBeginRendering", begin_rendering<&Next::vkCmdBeginRendering>},
               {"vkCmdBeginRenderingKHR", begin_rendering<&Next::vkCmdBeginRenderingKHR>},
               {"vkCmdBindPipeline", bind_pipeline},
               {"vkCmdBindShadersEXT", bind_shaders},
               {"vkCmdEndDebugUtilsLabelEXT", end_label},
               {"vkCmdExecuteCommands", execute_commands},
               {"vkCmdNextSubpass", PFN_vkCmdNextSubpass{next_subpass<&Next::vkCmdNextSubpass>}},
               {"vkCmdNextSubpass2", PFN_vkCmdNextSubpass2{next_subpass<&Next::vkCmdNextSubpass2, Begin, End>}},
               {"vkCmdNextSubpass2KHR", PFN_vkCmdNextSubpass2{next_subpass<&Next::vkCmdNextSubpass2KHR, Begin, End>}}});
}

}  // namespace visor::layer
