#include "samples/vulkan/pipelines.hpp"

#include <array>
#include <span>

#include <visor/visor.hpp>

#include "sample_shaders.h"

namespace sample {
namespace {

using Shader = std::span<const std::uint32_t>;

// The shaders work on sRGB values, so the format must not encode them again.
VkFormat choose_window_format(const Device& device) {
    for (const auto [format, color_space] :
         enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, device.physical, device.surface)) {
        const bool unorm = format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_R8G8B8A8_UNORM;
        if (unorm && color_space == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return format;
    }
    throw std::runtime_error("the window has no 8-bit UNORM format");
}

VkRenderPass make_pass(const Device& device, Owner& owner, VkFormat format, VkImageLayout initial_layout,
                       VkImageLayout final_layout) {
    const bool keeps = initial_layout != VK_IMAGE_LAYOUT_UNDEFINED;
    const VkAttachmentDescription attachment{.format = format,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .loadOp = keeps ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                             .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                             .initialLayout = initial_layout,
                                             .finalLayout = final_layout};
    const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
    constexpr VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    constexpr VkPipelineStageFlags shading = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
    constexpr VkAccessFlags write = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    const std::array<VkSubpassDependency, 2> dependencies = {
        {{VK_SUBPASS_EXTERNAL, 0, output | shading, output, write, write | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT},
         {0, VK_SUBPASS_EXTERNAL, output, shading, write, VK_ACCESS_SHADER_READ_BIT}}};
    return owner.make(device, vkCreateRenderPass, vkDestroyRenderPass,
                      {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                       .attachmentCount = 1,
                       .pAttachments = &attachment,
                       .subpassCount = 1,
                       .pSubpasses = &subpass,
                       .dependencyCount = dependencies.size(),
                       .pDependencies = dependencies.data()});
}

VkDescriptorSetLayout make_set_layout(const Device& device, Owner& owner, VkDescriptorType type, std::uint32_t count) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (std::uint32_t binding = 0; binding < count; ++binding) {
        bindings.push_back({binding, type, 1, all_stages});
    }
    return owner.make(device, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                       .bindingCount = count,
                       .pBindings = bindings.data()});
}

VkPipelineShaderStageCreateInfo make_stage(const Device& device, Owner& owner, VkShaderStageFlagBits stage,
                                           Shader shader) {
    VkShaderModule module = owner.make(device, vkCreateShaderModule, vkDestroyShaderModule,
                                       {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = shader.size_bytes(),
                                        .pCode = shader.data()});
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = module,
            .pName = "main"};
}

VkPipeline make_compute(const Device& device, Pipelines& pipelines, Shader shader) {
    Owner modules;
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = make_stage(device, modules, VK_SHADER_STAGE_COMPUTE_BIT, shader),
                                           .layout = pipelines.layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "create a pipeline");
    pipelines.owner.on_destruction([&device, pipeline] { vkDestroyPipeline(device, pipeline, nullptr); });
    return pipeline;
}

enum class Blend { replace, add };

VkPipeline make_graphics(const Device& device, Pipelines& pipelines, VkRenderPass pass, Shader vertex, Shader fragment,
                         Blend blend) {
    Owner modules;
    const std::array stages = {make_stage(device, modules, VK_SHADER_STAGE_VERTEX_BIT, vertex),
                               make_stage(device, modules, VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState attachment{.blendEnable = blend == Blend::add,
                                                         .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                         .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                         .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                         .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                         .colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blending{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment};
    const std::array states = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = states.size(),
                                                   .pDynamicStates = states.data()};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = stages.size(),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pColorBlendState = &blending,
                                            .pDynamicState = &dynamic,
                                            .layout = pipelines.layout,
                                            .renderPass = pass};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "create a pipeline");
    pipelines.owner.on_destruction([&device, pipeline] { vkDestroyPipeline(device, pipeline, nullptr); });
    return pipeline;
}

}  // namespace

Pipelines::Pipelines(const Device& device) : window_format(choose_window_format(device)) {
    VISOR_ZONE("Create pipelines");
    offscreen_pass =
        make_pass(device, owner, offscreen_format, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    scene_pass =
        make_pass(device, owner, window_format, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    overlay_pass = make_pass(device, owner, window_format, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                             VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);

    buffers_layout = make_set_layout(device, owner, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2);
    image_layout = make_set_layout(device, owner, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1);
    const std::array sets = {buffers_layout, image_layout};
    const VkPushConstantRange constants{all_stages, 0, sizeof(Constants)};
    layout = owner.make(device, vkCreatePipelineLayout, vkDestroyPipelineLayout,
                        {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                         .setLayoutCount = sets.size(),
                         .pSetLayouts = sets.data(),
                         .pushConstantRangeCount = 1,
                         .pPushConstantRanges = &constants});

    move_sparks = make_compute(device, *this, sparks_comp);
    glow_sprites = make_graphics(device, *this, offscreen_pass, glow_vert, sprite_frag, Blend::add);
    blur = make_graphics(device, *this, offscreen_pass, screen_vert, blur_frag, Blend::replace);
    nebula = make_graphics(device, *this, offscreen_pass, screen_vert, nebula_frag, Blend::replace);
    backdrop = make_graphics(device, *this, scene_pass, screen_vert, backdrop_frag, Blend::replace);
    sprites = make_graphics(device, *this, scene_pass, sprite_vert, sprite_frag, Blend::add);
    sparks = make_graphics(device, *this, scene_pass, spark_vert, sprite_frag, Blend::add);
}

}  // namespace sample
