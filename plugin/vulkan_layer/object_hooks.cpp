// The hooks that keep a device's Objects up to date.
#include <bit>

#include "client/log.hpp"
#include "plugin/vulkan_layer/chain.hpp"
#include "plugin/vulkan_layer/device.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace visor::layer {
namespace {

Objects::Object describe(const VkImageViewCreateInfo& info) {
    return {.source = {VK_OBJECT_TYPE_IMAGE, info.image}};
}

Objects::Object describe(const VkFramebufferCreateInfo& info) {
    if (info.attachmentCount == 0 || (info.flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) != 0) return {};
    return {.source = {VK_OBJECT_TYPE_IMAGE_VIEW, info.pAttachments[0]}};
}

Objects::Object describe(const VkSemaphoreCreateInfo& info) {
    const auto* const type =
        find_in_chain<VkSemaphoreTypeCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    return {.is_timeline = type != nullptr && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE};
}

void add_subpass(PassShape& shape, const auto& subpass, std::uint32_t view_mask) {
    shape.colors = std::max(shape.colors, subpass.colorAttachmentCount);
    const auto* const depth = subpass.pDepthStencilAttachment;
    shape.has_depth = shape.has_depth || (depth != nullptr && depth->attachment != VK_ATTACHMENT_UNUSED);
    shape.views = std::max<std::uint32_t>(shape.views, std::popcount(view_mask));
}

Objects::Object describe(const VkRenderPassCreateInfo& info) {
    const auto* const views =
        find_in_chain<VkRenderPassMultiviewCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    Objects::Object object;
    for (std::uint32_t index = 0; index < info.subpassCount; ++index) {
        const bool has_mask = views != nullptr && index < views->subpassCount;
        add_subpass(object.pass, info.pSubpasses[index], has_mask ? views->pViewMasks[index] : 0);
    }
    return object;
}

Objects::Object describe(const VkRenderPassCreateInfo2& info) {
    Objects::Object object;
    for (const VkSubpassDescription2& subpass : std::span(info.pSubpasses, info.subpassCount)) {
        add_subpass(object.pass, subpass, subpass.viewMask);
    }
    return object;
}

template <auto function, VkObjectType type, typename Info, typename Handle>
VKAPI_ATTR VkResult VKAPI_CALL create_object(VkDevice handle, const Info* info, const VkAllocationCallbacks* allocator,
                                             Handle* made) {
    Device& device = device_of(handle);
    const VkResult result = (device.functions.*function)(handle, info, allocator, made);
    if (result == VK_SUCCESS) guarded([&] { device.objects.add({type, *made}, describe(*info)); });
    return result;
}

template <auto function, VkObjectType type, typename Handle>
VKAPI_ATTR void VKAPI_CALL destroy_object(VkDevice handle, Handle object, const VkAllocationCallbacks* allocator) {
    Device& device = device_of(handle);
    device.objects.remove({type, object});
    (device.functions.*function)(handle, object, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL set_object_name(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT* info) {
    Device& device = device_of(handle);
    guarded([&] { device.objects.set_name({info->objectType, info->objectHandle}, info->pObjectName); });
    const auto next = device.functions.vkSetDebugUtilsObjectNameEXT;
    return next != nullptr ? next(handle, info) : VK_SUCCESS;
}

}  // namespace

// The call's own type gives the templates their last arguments.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define VISOR_OBJECT_HOOK(call, hook, type) Hook(#call, PFN_##call{hook<&NextFunctions::call, VK_OBJECT_TYPE_##type>})

PFN_vkVoidFunction object_hook(std::string_view name) {
    return find_hook(name, {VISOR_OBJECT_HOOK(vkCreateFramebuffer, create_object, FRAMEBUFFER),
                            VISOR_OBJECT_HOOK(vkCreateImageView, create_object, IMAGE_VIEW),
                            VISOR_OBJECT_HOOK(vkCreateRenderPass, create_object, RENDER_PASS),
                            VISOR_OBJECT_HOOK(vkCreateRenderPass2, create_object, RENDER_PASS),
                            VISOR_OBJECT_HOOK(vkCreateRenderPass2KHR, create_object, RENDER_PASS),
                            VISOR_OBJECT_HOOK(vkCreateSemaphore, create_object, SEMAPHORE),
                            VISOR_OBJECT_HOOK(vkDestroyFramebuffer, destroy_object, FRAMEBUFFER),
                            VISOR_OBJECT_HOOK(vkDestroyImage, destroy_object, IMAGE),
                            VISOR_OBJECT_HOOK(vkDestroyImageView, destroy_object, IMAGE_VIEW),
                            VISOR_OBJECT_HOOK(vkDestroyPipeline, destroy_object, PIPELINE),
                            VISOR_OBJECT_HOOK(vkDestroyRenderPass, destroy_object, RENDER_PASS),
                            VISOR_OBJECT_HOOK(vkDestroySemaphore, destroy_object, SEMAPHORE),
                            {"vkSetDebugUtilsObjectNameEXT", set_object_name}});
}

}  // namespace visor::layer
