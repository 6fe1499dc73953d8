/* Draws the overlay into a Vulkan game's own command buffer (C99).
 *
 *     VisorVulkanTarget target = VISOR_VULKAN_TARGET(swapchain_format);
 *     target.render_pass = last_pass;  // leave it null with dynamic rendering
 *     VisorVulkanOverlay* overlay = VISOR_VULKAN_OVERLAY_CREATE(vulkan, &target);
 *     ...
 *     VISOR_VULKAN_OVERLAY_DRAW(overlay, commands, extent);  // every frame, just before the pass ends
 *     ...
 *     VISOR_VULKAN_OVERLAY_DESTROY(overlay);  // once the device is idle
 *
 * Every call accepts a null overlay. One thread at a time may use an overlay. */
#ifndef VISOR_VULKAN_OVERLAY_H
#define VISOR_VULKAN_OVERLAY_H

#include "overlay.h"
#include "vulkan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The pass that the overlay is drawn in. It has one colour attachment. */
typedef struct VisorVulkanTarget {
    uint32_t size;                 /* sizeof(VisorVulkanTarget) */
    VkFormat format;               /* of the colour attachment's view */
    VkColorSpaceKHR color_space;   /* how its values will be shown; sRGB by default */
    VkSampleCountFlagBits samples; /* 1 by default */
    VkRenderPass render_pass;      /* null for dynamic rendering; it must exist at each draw */
    uint32_t subpass;
    VkFormat depth_format; /* with dynamic rendering, those of the pass's attachments, if it has any */
    VkFormat stencil_format;
    /* A draw's command buffer has finished, or been discarded, by this many draws later. 1 to 64; 8 by default. */
    uint32_t frames_in_flight;
    float white_nits; /* the brightness of white on an HDR10 or scRGB target; 203 by default */
} VisorVulkanTarget;

typedef struct VisorVulkanOverlay VisorVulkanOverlay;

/* The defaults. Inline, so that the game's code compiles and runs without the library too. */
static inline VisorVulkanTarget visor_vulkan_default_target(VkFormat format) {
    const VisorVulkanTarget target = {sizeof(VisorVulkanTarget),
                                      format,
                                      VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                                      VK_SAMPLE_COUNT_1_BIT,
                                      VK_NULL_HANDLE,
                                      0,
                                      VK_FORMAT_UNDEFINED,
                                      VK_FORMAT_UNDEFINED,
                                      8,
                                      203.0f};
    return target;
}

/* Makes no Vulkan object until the overlay is first shown, and serves any later recording too.
 * Returns null if `vulkan` is null or, with the cause on stderr, if the target is bad. */
VISOR_API VisorVulkanOverlay* visor_vulkan_overlay_create(VisorVulkan* vulkan, const VisorVulkanTarget* target);

/* For a new render pass or format; a new size needs no call. Earlier draws may still be in flight.
 * If the target is bad, it returns false with the cause on stderr, and draws do nothing until a good one. */
VISOR_API bool visor_vulkan_overlay_set_target(VisorVulkanOverlay* overlay, const VisorVulkanTarget* target);

/* Call inside the pass; `extent` is the attachment's size. It records nothing while the overlay is
 * hidden, and returns whether it recorded anything. If so, the graphics pipeline, descriptor set 0,
 * push constants, viewport, scissor, vertex buffer 0 and the index buffer have changed. */
VISOR_API bool visor_vulkan_overlay_draw(VisorVulkanOverlay* overlay, VkCommandBuffer commands, VkExtent2D extent);

/* Call when none of its draws is in flight, and before the device is destroyed. */
VISOR_API void visor_vulkan_overlay_destroy(VisorVulkanOverlay* overlay);

#ifdef __cplusplus
}
#endif

#define VISOR_VULKAN_TARGET(format) visor_vulkan_default_target(format)
#define VISOR_VULKAN_OVERLAY_CREATE(vulkan, target)               \
    VISOR_DETAIL_ASK(visor_vulkan_overlay_create(vulkan, target), \
                     (VISOR_DETAIL_MENTION(target), (VisorVulkanOverlay*)0))
#define VISOR_VULKAN_OVERLAY_SET_TARGET(overlay, target) \
    VISOR_DETAIL_ASK((void)visor_vulkan_overlay_set_target(overlay, target), VISOR_DETAIL_MENTION(target))
#define VISOR_VULKAN_OVERLAY_DRAW(overlay, commands, extent) \
    VISOR_DETAIL_CALL((void)visor_vulkan_overlay_draw(overlay, commands, extent))
#define VISOR_VULKAN_OVERLAY_DESTROY(overlay) \
    VISOR_DETAIL_ASK(visor_vulkan_overlay_destroy(overlay), VISOR_DETAIL_MENTION(overlay))

#endif
