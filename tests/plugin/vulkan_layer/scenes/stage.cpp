#include "tests/plugin/vulkan_layer/scenes/stage.hpp"

#include <chrono>
#include <cstdio>
#include <span>

namespace scenes {
namespace {

constexpr std::uint32_t vertex_code[] = {
#include "screen.vert.inc"
};
constexpr std::uint32_t fragment_code[] = {
#include "pattern.frag.inc"
};
constexpr std::uint32_t compute_code[] = {
#include "nothing.comp.inc"
};

constexpr VkImageSubresourceRange all_layers{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 4};
constexpr VkRect2D whole_image{{}, {Stage::side, Stage::side}};
constexpr VkDeviceSize layer_bytes = 4 * Stage::side * Stage::side;
constexpr VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

VkShaderModuleCreateInfo module_of(std::span<const std::uint32_t> code) {
    return {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()};
}

VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits stage, VkShaderModule module) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = module,
            .pName = "main"};
}

template <auto& create, typename Info>
VkResult create_pipeline(VkDevice device, const Info* info, const VkAllocationCallbacks* allocator, VkPipeline* made) {
    return create(device, VK_NULL_HANDLE, 1, info, allocator, made);
}

}  // namespace

template <typename Handle, typename Create, typename Info>
Handle Stage::make(Create create, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle made{};
    require_success(create(gpu.device, &info, nullptr, &made));
    destroyers_.emplace_back([=, this] { destroy(gpu.device, made, nullptr); });
    return made;
}

VkDeviceMemory Stage::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
    const VkDeviceMemory memory = gpu.allocate(needs, flags);
    destroyers_.emplace_back([=, this] { vkFreeMemory(gpu.device, memory, nullptr); });
    return memory;
}

Stage::Stage(HeadlessDevice::Options options) : gpu(options) {
    fence_ = make(vkCreateFence, vkDestroyFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    layout_ = make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                   VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO});
    make_targets();
    classic = make_pipeline(pass);
    if (options.api_version >= VK_API_VERSION_1_3) dynamic = make_pipeline(VK_NULL_HANDLE);
    const auto clear = [&](VkCommandBuffer commands) {
        const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                              .dstAccessMask = any_access,
                                              .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                              .image = image,
                                              .subresourceRange = all_layers};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                             nullptr, 0, nullptr, 1, &to_general);
        const VkClearColorValue black{};
        vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &black, 1, &all_layers);
        barrier(commands);
    };
    run({primary(clear, 0, "Set up")});
}

Stage::~Stage() {
    vkDeviceWaitIdle(gpu.device);
    for (; !destroyers_.empty(); destroyers_.pop_back()) {
        destroyers_.back()();
    }
    gpu.close();
    for (const std::string& message : gpu.messages()) {
        std::printf("finding %s\n", message.c_str());
    }
}

void Stage::make_targets() {
    image = make(vkCreateImage, vkDestroyImage,
                 VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                   .imageType = VK_IMAGE_TYPE_2D,
                                   .format = format,
                                   .extent = {side, side, 1},
                                   .mipLevels = 1,
                                   .arrayLayers = all_layers.layerCount,
                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                   .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                            VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu.device, image, &needs);
    require_success(vkBindImageMemory(gpu.device, image, allocate(needs, 0), 0));
    view_ = make(vkCreateImageView, vkDestroyImageView,
                 VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                       .image = image,
                                       .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                       .format = format,
                                       .subresourceRange = all_layers});

    buffer = make(vkCreateBuffer, vkDestroyBuffer,
                  VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = layer_bytes,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    vkGetBufferMemoryRequirements(gpu.device, buffer, &needs);
    buffer_memory_ = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    require_success(vkBindBufferMemory(gpu.device, buffer, buffer_memory_, 0));

    const VkAttachmentDescription attachment{.format = format,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
    pass = make(
        vkCreateRenderPass, vkDestroyRenderPass,
        VkRenderPassCreateInfo{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &attachment, 1, &subpass});
    framebuffer_ = make(
        vkCreateFramebuffer, vkDestroyFramebuffer,
        VkFramebufferCreateInfo{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 1, &view_, side, side, 1});
}

VkPipeline Stage::make_pipeline(VkRenderPass for_pass) {
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage_of(VK_SHADER_STAGE_VERTEX_BIT, make(vkCreateShaderModule, vkDestroyShaderModule, module_of(vertex_code))),
        stage_of(VK_SHADER_STAGE_FRAGMENT_BIT,
                 make(vkCreateShaderModule, vkDestroyShaderModule, module_of(fragment_code)))};
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport{0, 0, side, side, 0, 1};
    const VkPipelineViewportStateCreateInfo viewports{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &whole_image};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState over{.blendEnable = VK_TRUE,
                                                   .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
                                                   .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                   .colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &over};
    const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1,
                                                  &format};
    return make(create_pipeline<vkCreateGraphicsPipelines, VkGraphicsPipelineCreateInfo>, vkDestroyPipeline,
                VkGraphicsPipelineCreateInfo{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                             .pNext = for_pass == VK_NULL_HANDLE ? &rendering : nullptr,
                                             .stageCount = 2,
                                             .pStages = stages,
                                             .pVertexInputState = &input,
                                             .pInputAssemblyState = &assembly,
                                             .pViewportState = &viewports,
                                             .pRasterizationState = &raster,
                                             .pMultisampleState = &samples,
                                             .pColorBlendState = &blend,
                                             .layout = layout_,
                                             .renderPass = for_pass});
}

VkPipeline Stage::make_compute_pipeline() {
    const VkShaderModule module = make(vkCreateShaderModule, vkDestroyShaderModule, module_of(compute_code));
    return make(create_pipeline<vkCreateComputePipelines, VkComputePipelineCreateInfo>, vkDestroyPipeline,
                VkComputePipelineCreateInfo{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                            .stage = stage_of(VK_SHADER_STAGE_COMPUTE_BIT, module),
                                            .layout = layout_});
}

VkSemaphore Stage::make_semaphore(VkSemaphoreType type) {
    const VkSemaphoreTypeCreateInfo kind{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr, type};
    return make(vkCreateSemaphore, vkDestroySemaphore,
                VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &kind});
}

void Stage::name(VkObjectType type, const void* object, const char* text) const {
    const VkDebugUtilsObjectNameInfoEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr, type,
                                             reinterpret_cast<std::uintptr_t>(object), text};
    require_success(vkSetDebugUtilsObjectNameEXT(gpu.device, &info));
}

VkCommandBuffer Stage::primary(const Record& record, VkCommandBufferUsageFlags usage, const char* name) const {
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, gpu.command_pool,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands{};
    require_success(vkAllocateCommandBuffers(gpu.device, &info, &commands));
    if (name != nullptr) this->name(VK_OBJECT_TYPE_COMMAND_BUFFER, commands, name);
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, usage};
    require_success(vkBeginCommandBuffer(commands, &begin));
    record(commands);
    require_success(vkEndCommandBuffer(commands));
    return commands;
}

VkCommandBuffer Stage::secondary(const Record& record, VkCommandBufferUsageFlags usage) const {
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, gpu.command_pool,
                                           VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
    VkCommandBuffer commands{};
    require_success(vkAllocateCommandBuffers(gpu.device, &info, &commands));
    const bool continues = (usage & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT) != 0;
    const VkCommandBufferInheritanceInfo inherited{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, nullptr,
                                                   continues ? pass : VK_NULL_HANDLE};
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, usage, &inherited};
    require_success(vkBeginCommandBuffer(commands, &begin));
    record(commands);
    require_success(vkEndCommandBuffer(commands));
    return commands;
}

std::int64_t Stage::run(const std::vector<VkCommandBuffer>& buffers) const {
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .commandBufferCount = static_cast<std::uint32_t>(buffers.size()),
                              .pCommandBuffers = buffers.data()};
    require_success(vkResetFences(gpu.device, 1, &fence_));
    const auto start = std::chrono::steady_clock::now();
    require_success(vkQueueSubmit(gpu.queue, 1, &submit, fence_));
    require_success(vkWaitForFences(gpu.device, 1, &fence_, VK_TRUE, UINT64_MAX));
    return (std::chrono::steady_clock::now() - start) / std::chrono::nanoseconds(1);
}

void Stage::begin_pass(VkCommandBuffer commands, VkSubpassContents contents) const {
    const VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass, framebuffer_,
                                     whole_image};
    vkCmdBeginRenderPass(commands, &info, contents);
}

void Stage::begin_rendering(VkCommandBuffer commands, VkRenderingFlags flags, std::uint32_t view_mask) const {
    const VkRenderingAttachmentInfo color{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, nullptr, view_,
                                          VK_IMAGE_LAYOUT_GENERAL};
    const VkRenderingInfo info{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, flags, whole_image, 1, view_mask, 1, &color};
    vkCmdBeginRendering(commands, &info);
}

void Stage::draw(VkCommandBuffer commands, VkPipeline pipeline, int count, std::uint32_t vertices) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    for (int index = 0; index < count; ++index) {
        vkCmdDraw(commands, vertices, 1, 0, 0);
    }
}

void Stage::copy_image_to_buffer(VkCommandBuffer commands) const {
    const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {side, side, 1}};
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &region);
}

std::size_t Stage::checksum() const {
    void* bytes = nullptr;
    require_success(vkMapMemory(gpu.device, buffer_memory_, 0, layer_bytes, 0, &bytes));
    const std::size_t sum = std::hash<std::string_view>()({static_cast<const char*>(bytes), layer_bytes});
    vkUnmapMemory(gpu.device, buffer_memory_);
    return sum;
}

void begin_label(VkCommandBuffer commands, const char* name) {
    const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, name};
    vkCmdBeginDebugUtilsLabelEXT(commands, &label);
}

void barrier(VkCommandBuffer commands) {
    const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT, any_access};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &all,
                         0, nullptr, 0, nullptr);
}

}  // namespace scenes
