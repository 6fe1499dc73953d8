#include "overlay/renderers/vulkan_pipeline.hpp"

#include <cstddef>
#include <iterator>
#include <span>

#include <imgui.h>

#include "overlay/renderers/color_encoding.hpp"

namespace visor {
namespace {

constexpr std::uint32_t vertex_code[] = {
#include "overlay.vert.inc"
};
constexpr std::uint32_t fragment_code[] = {
#include "overlay.frag.inc"
};

constexpr VkSpecializationMapEntry encoding_entries[] = {
    {0, offsetof(ColorEncoding, transfer), sizeof(Transfer)},
    {1, offsetof(ColorEncoding, white), sizeof(float)},
};

constexpr VkVertexInputBindingDescription vertex_binding{0, sizeof(ImDrawVert), VK_VERTEX_INPUT_RATE_VERTEX};
constexpr VkVertexInputAttributeDescription vertex_attributes[] = {
    {0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
    {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
    {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)},
};
constexpr VkPipelineVertexInputStateCreateInfo vertex_input{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    .vertexBindingDescriptionCount = 1,
    .pVertexBindingDescriptions = &vertex_binding,
    .vertexAttributeDescriptionCount = std::size(vertex_attributes),
    .pVertexAttributeDescriptions = vertex_attributes};

constexpr VkPipelineInputAssemblyStateCreateInfo triangles{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};

constexpr VkPipelineViewportStateCreateInfo one_viewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};

constexpr VkPipelineRasterizationStateCreateInfo both_faces{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};

constexpr VkPipelineDepthStencilStateCreateInfo no_depth{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};

constexpr VkPipelineColorBlendAttachmentState over{
    .blendEnable = VK_TRUE,
    .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
    .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
    .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    .colorWriteMask =
        VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
constexpr VkPipelineColorBlendStateCreateInfo blending{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &over};

constexpr VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
constexpr VkPipelineDynamicStateCreateInfo any_size{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                    .dynamicStateCount = std::size(dynamic_states),
                                                    .pDynamicStates = dynamic_states};

DeviceObject<VkShaderModule> make_shader(const RenderDevice& device, std::span<const std::uint32_t> code) {
    const VkShaderModuleCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()};
    return {device.handle, device.table.vkCreateShaderModule, device.table.vkDestroyShaderModule, info,
            "vkCreateShaderModule"};
}

bool encodes_on_write(VkFormat format) {
    return format == VK_FORMAT_R8G8B8A8_SRGB || format == VK_FORMAT_B8G8R8A8_SRGB ||
           format == VK_FORMAT_A8B8G8R8_SRGB_PACK32 || format == VK_FORMAT_R8G8B8_SRGB ||
           format == VK_FORMAT_B8G8R8_SRGB;
}

// A colour space other than HDR10 and the linear ones with sRGB's primaries is taken for sRGB.
ColorEncoding color_encoding(const RenderTarget& target) {
    switch (target.color_space) {
        case VK_COLOR_SPACE_HDR10_ST2084_EXT:
            return hdr10_encoding(target.white_nits);
        case VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT:
            return scrgb_encoding(target.white_nits);
        case VK_COLOR_SPACE_BT709_LINEAR_EXT:
            return {Transfer::linear};
        default:
            return {encodes_on_write(target.format) ? Transfer::linear : Transfer::srgb};
    }
}

}  // namespace

ShaderLayout::ShaderLayout(const RenderDevice& device) {
    const VolkDeviceTable& vk = device.table;
    const VkDescriptorSetLayoutBinding texels{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT};
    const VkDescriptorSetLayoutCreateInfo set{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &texels};
    texture = {device.handle, vk.vkCreateDescriptorSetLayout, vk.vkDestroyDescriptorSetLayout, set,
               "vkCreateDescriptorSetLayout"};

    const VkPushConstantRange constants{DrawConstants::stages, 0, sizeof(DrawConstants)};
    const VkPipelineLayoutCreateInfo whole{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = 1,
                                           .pSetLayouts = &texture.get(),
                                           .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &constants};
    pipeline = {device.handle, vk.vkCreatePipelineLayout, vk.vkDestroyPipelineLayout, whole, "vkCreatePipelineLayout"};
}

DeviceObject<VkPipeline> make_pipeline(const RenderDevice& device, const ShaderLayout& layout,
                                       const RenderTarget& target) {
    const auto vertex = make_shader(device, vertex_code);
    const auto fragment = make_shader(device, fragment_code);
    const ColorEncoding encoding = color_encoding(target);
    const VkSpecializationInfo specialization{std::size(encoding_entries), encoding_entries, sizeof encoding,
                                              &encoding};
    const VkPipelineShaderStageCreateInfo stages[] = {
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_VERTEX_BIT, vertex.get(),
         "main"},
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_FRAGMENT_BIT, fragment.get(),
         "main", &specialization},
    };
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = target.samples};
    const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                  .colorAttachmentCount = 1,
                                                  .pColorAttachmentFormats = &target.format,
                                                  .depthAttachmentFormat = target.depth_format,
                                                  .stencilAttachmentFormat = target.stencil_format};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = target.render_pass == VK_NULL_HANDLE ? &rendering : nullptr,
                                            .stageCount = std::size(stages),
                                            .pStages = stages,
                                            .pVertexInputState = &vertex_input,
                                            .pInputAssemblyState = &triangles,
                                            .pViewportState = &one_viewport,
                                            .pRasterizationState = &both_faces,
                                            .pMultisampleState = &multisample,
                                            .pDepthStencilState = &no_depth,
                                            .pColorBlendState = &blending,
                                            .pDynamicState = &any_size,
                                            .layout = layout.pipeline.get(),
                                            .renderPass = target.render_pass,
                                            .subpass = target.subpass};
    VkPipeline pipeline = VK_NULL_HANDLE;
    require_success(device.table.vkCreateGraphicsPipelines(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
                    "vkCreateGraphicsPipelines");
    return {device.handle, pipeline, device.table.vkDestroyPipeline};
}

}  // namespace visor
