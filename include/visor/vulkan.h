/* GPU zones for Vulkan, in C99. With volk, include volk.h first.
 *
 *     VisorVulkanSettings settings;
 *     VISOR_VULKAN_DEFAULT_SETTINGS(&settings);
 *     settings.get_instance_proc_addr = vkGetInstanceProcAddr;    and the three handles
 *     VisorVulkan* visor = VISOR_VULKAN_CREATE(&settings);
 *     VisorVulkanQueue* gpu = VISOR_VULKAN_QUEUE(visor, queue, family, "Graphics");
 *
 *     VISOR_GPU_ZONE_BEGIN(shadows, gpu, commands, "Shadows");
 *     VISOR_GPU_ZONE_END(shadows, gpu, commands);
 *
 *     VISOR_GPU_SUBMIT(gpu, 1, &submit);
 *     vkQueueSubmit(queue, 1, &submit, fence);
 *
 * Any thread may call. Every function accepts a null handle and ignores it. Only a resync waits for the GPU.
 * Without VISOR_ENABLE the macros compile to nothing, and those that make a handle give null. */
#ifndef VISOR_VULKAN_H
#define VISOR_VULKAN_H

#include <vulkan/vulkan_core.h>

#include "detail/gpu_zone.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Devices and queues ---- */

/* Visor's state for one VkDevice, and for one of its queues. They outlive recordings. */
typedef struct VisorVulkan VisorVulkan;
typedef struct VisorVulkanQueue VisorVulkanQueue;

typedef struct VisorVulkanSettings {
    uint32_t size; /* sizeof(VisorVulkanSettings) */
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    PFN_vkGetDeviceProcAddr get_device_proc_addr; /* optional */
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    /* What the game enabled on the device. Visor works without either. */
    bool calibrated_timestamps; /* VK_KHR_ or VK_EXT_calibrated_timestamps: exact positions */
    bool host_query_reset;      /* the hostQueryReset feature: saves a small submit before each of the game's */
    bool debug_labels;          /* VK_EXT_debug_utils, on the instance: each zone is also a label, for RenderDoc */
    uint32_t max_zones;         /* in all recorded command buffers together, 1 to 65,536; by default 4,096 */
    uint32_t max_views;         /* in a multiview pass that has zones inside, 1 to 32; by default 2 */
} VisorVulkanSettings;

/* Fills the first `size` bytes of `settings`. Pass sizeof(VisorVulkanSettings). */
VISOR_API void visor_vulkan_default_settings(VisorVulkanSettings* settings, size_t size);

/* Returns null, with the cause on stderr, if a setting is bad. */
VISOR_API VisorVulkan* visor_vulkan_create(const VisorVulkanSettings* settings);

/* Call it when the device is idle or lost, before vkDestroyDevice. It takes the last results and
 * destroys the queues' handles too. Buffers with zones cannot be submitted afterwards. */
VISOR_API void visor_vulkan_destroy(VisorVulkan* vulkan);

/* Gives `queue` a track, or returns the handle that it has. Returns null, with the cause on stderr,
 * for a queue that cannot be timed. */
VISOR_API VisorVulkanQueue* visor_vulkan_queue(VisorVulkan* vulkan, VkQueue queue, uint32_t family, const char* name);

/* Takes the results that are ready. Each submit does so too, for every queue of the device, so this
 * is needed only before a long pause in submitting. */
VISOR_API void visor_vulkan_collect(VisorVulkan* vulkan);

/* Without calibrated_timestamps, measures the offset of the queue's clock afresh. It WAITS until the
 * queue is idle, so call it on a loading screen, under the queue's lock. */
VISOR_API void visor_vulkan_resync(VisorVulkanQueue* queue);

/* ---- Zones ---- */

/* Inside or outside a render pass. `queue` is any queue of the buffer's family: a zone appears on
 * the track of the one that runs it. */
VISOR_API VisorGpuZone visor_vulkan_zone_begin(VisorVulkanQueue* queue, VkCommandBuffer commands, VisorSite* site);
VISOR_API VisorGpuZone visor_vulkan_zone_begin_dynamic(VisorVulkanQueue* queue, VkCommandBuffer commands,
                                                       const char* name, size_t name_size, const char* function,
                                                       const char* file, uint32_t line);
/* In the same buffer, or in one that runs later on the same queue. Zones may overlap. */
VISOR_API void visor_vulkan_zone_end(VisorVulkanQueue* queue, VkCommandBuffer commands, VisorGpuZone zone);

/* ---- Command buffers ---- */

/* Call one of these just before each submit of buffers that may have zones, with the same
 * arguments and under the same lock: Visor may use the queue to reset its queries. A buffer with
 * zones can be submitted many times, but only once in a call. */
struct VkSubmitInfo2;
VISOR_API void visor_vulkan_submit(VisorVulkanQueue* queue, uint32_t count, const VkSubmitInfo* submits);
VISOR_API void visor_vulkan_submit2(VisorVulkanQueue* queue, uint32_t count, const struct VkSubmitInfo2* submits);

/* Call it next to vkCmdExecuteCommands, if the secondary buffers may have zones. */
VISOR_API void visor_vulkan_execute(VisorVulkanQueue* queue, VkCommandBuffer primary, uint32_t count,
                                    const VkCommandBuffer* secondaries);

/* Drops a buffer's zones. Call it next to vkBeginCommandBuffer, and when a buffer is freed. */
VISOR_API void visor_vulkan_discard(VisorVulkanQueue* queue, VkCommandBuffer commands);

#ifdef __cplusplus
}
#endif

/* ---- Macros ---- */

#ifdef VISOR_ENABLE

#define VISOR_VULKAN_CREATE(settings) visor_vulkan_create(settings)
#define VISOR_VULKAN_QUEUE(vulkan, queue, family, name) visor_vulkan_queue(vulkan, queue, family, name)

#define VISOR_DETAIL_GPU_BEGIN(queue, commands, site, category) \
    (VISOR_DETAIL_IS_COMPILED_IN(category) ? visor_vulkan_zone_begin(queue, commands, &(site)) : (VisorGpuZone)0)

/* Each declares the variable `zone`. Except for DYNAMIC, the name, colour and category are constants. */
#define VISOR_GPU_ZONE_BEGIN_EX(zone, queue, commands, name, color, category) \
    VISOR_DETAIL_SITE(visor_site_##zone, name, color, category, 0);           \
    const VisorGpuZone zone = VISOR_DETAIL_GPU_BEGIN(queue, commands, visor_site_##zone, category)
#define VISOR_GPU_ZONE_BEGIN_DYNAMIC(zone, queue, commands, name) \
    const VisorGpuZone zone =                                     \
        visor_vulkan_zone_begin_dynamic(queue, commands, name, VISOR_TERMINATED, __func__, __FILE__, __LINE__)

#else

#define VISOR_VULKAN_CREATE(settings) (VISOR_DETAIL_MENTION(settings), (VisorVulkan*)0)
#define VISOR_VULKAN_QUEUE(vulkan, queue, family, name) (VISOR_DETAIL_MENTION(vulkan), (VisorVulkanQueue*)0)
#define VISOR_GPU_ZONE_BEGIN_EX(zone, queue, commands, name, color, category) ((void)0)
#define VISOR_GPU_ZONE_BEGIN_DYNAMIC(zone, queue, commands, name) ((void)0)

#endif

#define VISOR_VULKAN_DEFAULT_SETTINGS(settings) \
    VISOR_DETAIL_CALL(visor_vulkan_default_settings(settings, sizeof(VisorVulkanSettings)))
#define VISOR_VULKAN_DESTROY(vulkan) VISOR_DETAIL_CALL(visor_vulkan_destroy(vulkan))
#define VISOR_VULKAN_COLLECT(vulkan) VISOR_DETAIL_CALL(visor_vulkan_collect(vulkan))
#define VISOR_VULKAN_RESYNC(queue) VISOR_DETAIL_CALL(visor_vulkan_resync(queue))

#define VISOR_GPU_ZONE_BEGIN(zone, queue, commands, name) VISOR_GPU_ZONE_BEGIN_EX(zone, queue, commands, name, 0, 0)
#define VISOR_GPU_ZONE_END(zone, queue, commands) VISOR_DETAIL_CALL(visor_vulkan_zone_end(queue, commands, zone))

#define VISOR_GPU_SUBMIT(queue, count, submits) VISOR_DETAIL_CALL(visor_vulkan_submit(queue, count, submits))
#define VISOR_GPU_SUBMIT2(queue, count, submits) VISOR_DETAIL_CALL(visor_vulkan_submit2(queue, count, submits))
#define VISOR_GPU_EXECUTE(queue, primary, count, secondaries) \
    VISOR_DETAIL_CALL(visor_vulkan_execute(queue, primary, count, secondaries))
#define VISOR_GPU_DISCARD(queue, commands) VISOR_DETAIL_CALL(visor_vulkan_discard(queue, commands))

#endif
