/* The C interface of the first release, on a 64-bit system: each function's type, each member's place and each
 * constant's value. A program that was built then depends on them, so lines may be added but never changed. */

#include <visor/binding.h>
#include <visor/gpu.h>
#include <visor/log.h>
#include <visor/overlay.h>
#include <visor/visor.h>
#include <visor/vulkan.h>
#include <visor/vulkan_overlay.h>

#include "pinned.h"

void (*const pinned_default_settings)(VisorSettings*, size_t) = visor_default_settings;
bool (*const pinned_start)(const VisorSettings*) = visor_start;
void (*const pinned_stop)(void) = visor_stop;
void (*const pinned_stay_dormant)(void) = visor_stay_dormant;
bool (*const pinned_is_recording)(void) = visor_is_recording;
bool (*const pinned_save)(const char*) = visor_save;
void (*const pinned_pause)(void) = visor_pause;
void (*const pinned_resume)(void) = visor_resume;
uint16_t (*const pinned_listen)(const char*) = visor_listen;
void (*const pinned_stop_listening)(void) = visor_stop_listening;
void (*const pinned_hitch)(void) = visor_hitch;
void (*const pinned_bookmark)(const char*) = visor_bookmark;
void (*const pinned_tag)(const char*, const char*) = visor_tag;
void (*const pinned_on_saved)(VisorSavedCallback, void*) = visor_on_saved;
VisorZone (*const pinned_zone_begin)(VisorSite*) = visor_zone_begin;
VisorZone (*const pinned_zone_begin_dynamic)(const char*, size_t, const char*, size_t, const char*, size_t,
                                             uint32_t) = visor_zone_begin_dynamic;
void (*const pinned_zone_end)(VisorZone) = visor_zone_end;
void (*const pinned_zone_text)(VisorZone, const char*, size_t) = visor_zone_text;
void (*const pinned_zone_textf)(VisorZone, const char*, ...) = visor_zone_textf;
void (*const pinned_zone_name)(VisorZone, const char*, size_t) = visor_zone_name;
void (*const pinned_zone_namef)(VisorZone, const char*, ...) = visor_zone_namef;
void (*const pinned_zone_value)(VisorZone, int64_t) = visor_zone_value;
void (*const pinned_zone_color)(VisorZone, uint32_t) = visor_zone_color;
void (*const pinned_set_categories)(uint32_t) = visor_set_categories;
void (*const pinned_zone_budget)(const char*, double) = visor_zone_budget;
void (*const pinned_stack)(uint32_t) = visor_stack;
void (*const pinned_sample)(uint32_t) = visor_sample;
void (*const pinned_thread_name)(const char*) = visor_thread_name;
void (*const pinned_fiber_enter)(uint64_t, const char*) = visor_fiber_enter;
void (*const pinned_fiber_leave)(void) = visor_fiber_leave;
void (*const pinned_frame)(const char*) = visor_frame;
void (*const pinned_frame_begin)(const char*) = visor_frame_begin;
void (*const pinned_frame_end)(const char*) = visor_frame_end;
void (*const pinned_plot)(const char*, double) = visor_plot;
void (*const pinned_message)(VisorSeverity, const char*, size_t) = visor_message;
void (*const pinned_messagef)(VisorSeverity, const char*, ...) = visor_messagef;
void (*const pinned_frame_image)(const void*, uint32_t, uint32_t, ptrdiff_t, uint32_t) = visor_frame_image;
void (*const pinned_lock_waiting)(VisorSite*, const volatile void*, bool) = visor_lock_waiting;
void (*const pinned_lock_acquired)(VisorSite*, const volatile void*, bool) = visor_lock_acquired;
void (*const pinned_lock_gave_up)(const volatile void*) = visor_lock_gave_up;
void (*const pinned_lock_releasing)(const volatile void*) = visor_lock_releasing;
void (*const pinned_memory_alloc)(VisorSite*, uintptr_t, size_t) = visor_memory_alloc;
void (*const pinned_memory_free)(VisorSite*, uintptr_t) = visor_memory_free;
void (*const pinned_memory_discard)(VisorSite*) = visor_memory_discard;
VisorSpan (*const pinned_span_begin)(VisorSite*, const char*) = visor_span_begin;
void (*const pinned_span_end)(VisorSpan) = visor_span_end;
VisorSection (*const pinned_section_begin)(const char*, const char*) = visor_section_begin;
void (*const pinned_section_end)(VisorSection) = visor_section_end;
void (*const pinned_flow_submit)(VisorSite*, uint64_t, uint64_t) = visor_flow_submit;
void (*const pinned_flow_begin)(uint64_t) = visor_flow_begin;
void (*const pinned_flow_end)(uint64_t) = visor_flow_end;
void (*const pinned_flow_await_job)(uint64_t) = visor_flow_await_job;
void (*const pinned_flow_await_group)(uint64_t) = visor_flow_await_group;
int32_t (*const pinned_parameter_int)(const char*, int32_t, int32_t, int32_t) = visor_parameter_int;
bool (*const pinned_parameter_bool)(const char*, bool) = visor_parameter_bool;
bool (*const pinned_parameter_trigger)(const char*) = visor_parameter_trigger;
bool (*const pinned_frame_stats)(VisorFrameStats*, size_t) = visor_frame_stats;
bool (*const pinned_zone_stats)(const char*, VisorZoneStats*, size_t) = visor_zone_stats;
void (*const pinned_site_intern)(VisorSite*, size_t, size_t, size_t) = visor_site_intern;
void (*const pinned_plot_in)(const char*, double, VisorUnit) = visor_plot_in;
void (*const pinned_frame_total)(const VisorSite*, uint32_t, uint32_t, double, double) = visor_frame_total;
void (*const pinned_gpu_default_settings)(VisorGpuSettings*, size_t) = visor_gpu_default_settings;
VisorGpuContext* (*const pinned_gpu_create)(const VisorGpuSettings*) = visor_gpu_create;
void (*const pinned_gpu_set_name)(VisorGpuContext*, const char*) = visor_gpu_set_name;
void (*const pinned_gpu_destroy)(VisorGpuContext*) = visor_gpu_destroy;
VisorGpuMark (*const pinned_gpu_mark_zone)(VisorSite*) = visor_gpu_mark_zone;
VisorGpuMark (*const pinned_gpu_mark_zone_dynamic)(const char*, size_t, const char*, const char*,
                                                   uint32_t) = visor_gpu_mark_zone_dynamic;
VisorGpuMark (*const pinned_gpu_mark)(void) = visor_gpu_mark;
void (*const pinned_gpu_calibrate)(VisorGpuContext*, VisorGpuMark, uint64_t) = visor_gpu_calibrate;
void (*const pinned_gpu_report)(VisorGpuContext*, VisorGpuMark, const VisorGpuResult*, size_t) = visor_gpu_report;
void (*const pinned_gpu_report_lost)(VisorGpuContext*, VisorGpuMark, size_t) = visor_gpu_report_lost;
void (*const pinned_on_log)(VisorLogCallback, void*) = visor_on_log;
VisorOverlayMode (*const pinned_overlay_mode)(void) = visor_overlay_mode;
void (*const pinned_overlay_set_mode)(VisorOverlayMode) = visor_overlay_set_mode;
void (*const pinned_overlay_cycle)(void) = visor_overlay_cycle;
bool (*const pinned_overlay_inspecting)(void) = visor_overlay_inspecting;
void (*const pinned_overlay_set_inspecting)(bool) = visor_overlay_set_inspecting;
bool (*const pinned_overlay_wants_cursor)(void) = visor_overlay_wants_cursor;
bool (*const pinned_overlay_wants_text)(void) = visor_overlay_wants_text;
void (*const pinned_overlay_set_scale)(float) = visor_overlay_set_scale;
bool (*const pinned_input_key)(uint32_t, bool, uint32_t) = visor_input_key;
bool (*const pinned_input_text)(const char*) = visor_input_text;
bool (*const pinned_input_mouse_move)(float, float, float, float) = visor_input_mouse_move;
bool (*const pinned_input_mouse_button)(uint32_t, bool) = visor_input_mouse_button;
bool (*const pinned_input_mouse_wheel)(float, float) = visor_input_mouse_wheel;
bool (*const pinned_input_gamepad_button)(uint32_t, uint32_t, bool) = visor_input_gamepad_button;
void (*const pinned_input_focus_lost)(void) = visor_input_focus_lost;
void (*const pinned_vulkan_default_settings)(VisorVulkanSettings*, size_t) = visor_vulkan_default_settings;
VisorVulkan* (*const pinned_vulkan_create)(const VisorVulkanSettings*) = visor_vulkan_create;
void (*const pinned_vulkan_destroy)(VisorVulkan*) = visor_vulkan_destroy;
VisorVulkanQueue* (*const pinned_vulkan_queue)(VisorVulkan*, VkQueue, uint32_t, const char*) = visor_vulkan_queue;
void (*const pinned_vulkan_collect)(VisorVulkan*) = visor_vulkan_collect;
void (*const pinned_vulkan_resync)(VisorVulkanQueue*) = visor_vulkan_resync;
VisorGpuZone (*const pinned_vulkan_zone_begin)(VisorVulkanQueue*, VkCommandBuffer,
                                               VisorSite*) = visor_vulkan_zone_begin;
VisorGpuZone (*const pinned_vulkan_zone_begin_dynamic)(VisorVulkanQueue*, VkCommandBuffer, const char*, size_t,
                                                       const char*, const char*,
                                                       uint32_t) = visor_vulkan_zone_begin_dynamic;
void (*const pinned_vulkan_zone_end)(VisorVulkanQueue*, VkCommandBuffer, VisorGpuZone) = visor_vulkan_zone_end;
void (*const pinned_vulkan_submit)(VisorVulkanQueue*, uint32_t, const VkSubmitInfo*) = visor_vulkan_submit;
void (*const pinned_vulkan_submit2)(VisorVulkanQueue*, uint32_t, const struct VkSubmitInfo2*) = visor_vulkan_submit2;
void (*const pinned_vulkan_execute)(VisorVulkanQueue*, VkCommandBuffer, uint32_t,
                                    const VkCommandBuffer*) = visor_vulkan_execute;
void (*const pinned_vulkan_discard)(VisorVulkanQueue*, VkCommandBuffer) = visor_vulkan_discard;
VisorVulkanOverlay* (*const pinned_vulkan_overlay_create)(VisorVulkan*,
                                                          const VisorVulkanTarget*) = visor_vulkan_overlay_create;
bool (*const pinned_vulkan_overlay_set_target)(VisorVulkanOverlay*,
                                               const VisorVulkanTarget*) = visor_vulkan_overlay_set_target;
bool (*const pinned_vulkan_overlay_draw)(VisorVulkanOverlay*, VkCommandBuffer, VkExtent2D) = visor_vulkan_overlay_draw;
void (*const pinned_vulkan_overlay_destroy)(VisorVulkanOverlay*) = visor_vulkan_overlay_destroy;

PINNED(VISOR_OVERLAY_HIDDEN == 0);
PINNED(VISOR_OVERLAY_HUD == 1);
PINNED(VISOR_OVERLAY_TIMELINE == 2);

PINNED(offsetof(VisorSettings, size) == 0);
PINNED(offsetof(VisorSettings, overlay) == 4);
PINNED(offsetof(VisorSettings, history_mb) == 8);
PINNED(offsetof(VisorSettings, pool_mb) == 12);
PINNED(offsetof(VisorSettings, frame_budget_ms) == 16);
PINNED(offsetof(VisorSettings, output) == 24);
PINNED(offsetof(VisorSettings, capture_dir) == 32);
PINNED(offsetof(VisorSettings, keys) == 40);
PINNED(offsetof(VisorSettings, hitch_ms) == 48);
PINNED(offsetof(VisorSettings, watchdog_ms) == 56);
PINNED(offsetof(VisorSettings, hitch_disk_mb) == 64);
PINNED(offsetof(VisorSettings, crash_capture) == 68);
PINNED(offsetof(VisorSettings, collector_priority) == 72);
PINNED(offsetof(VisorSettings, collector_core) == 76);
PINNED(offsetof(VisorSettings, listen) == 80);
PINNED(offsetof(VisorSettings, token) == 88);
PINNED(offsetof(VisorSettings, sample_hz) == 96);

PINNED(VISOR_SAVED_ON_REQUEST == 0);
PINNED(VISOR_SAVED_FOR_HITCH == 1);
PINNED(VISOR_SAVED_FOR_STALL == 2);

PINNED(offsetof(VisorSite, name) == 0);
PINNED(offsetof(VisorSite, function) == 8);
PINNED(offsetof(VisorSite, file) == 16);
PINNED(offsetof(VisorSite, line) == 24);
PINNED(offsetof(VisorSite, color) == 28);
PINNED(offsetof(VisorSite, category) == 32);
PINNED(offsetof(VisorSite, flags) == 36);
PINNED(offsetof(VisorSite, id) == 40);
PINNED(sizeof(VisorSite) == 48);

PINNED(VISOR_SEVERITY_TRACE == 0);
PINNED(VISOR_SEVERITY_DEBUG == 1);
PINNED(VISOR_SEVERITY_INFO == 2);
PINNED(VISOR_SEVERITY_WARNING == 3);
PINNED(VISOR_SEVERITY_ERROR == 4);
PINNED(VISOR_SEVERITY_FATAL == 5);

PINNED(offsetof(VisorFrameStats, frames) == 0);
PINNED(offsetof(VisorFrameStats, hitches) == 8);
PINNED(offsetof(VisorFrameStats, mean_ms) == 16);
PINNED(offsetof(VisorFrameStats, max_ms) == 24);
PINNED(offsetof(VisorFrameStats, cpu_ms) == 32);
PINNED(offsetof(VisorFrameStats, gpu_ms) == 40);

PINNED(offsetof(VisorZoneStats, count_per_frame) == 0);
PINNED(offsetof(VisorZoneStats, ms_per_frame) == 8);
PINNED(offsetof(VisorZoneStats, self_ms_per_frame) == 16);
PINNED(offsetof(VisorZoneStats, max_ms) == 24);

PINNED(offsetof(VisorWriter, cursor) == 0);
PINNED(offsetof(VisorWriter, limit) == 8);
PINNED(offsetof(VisorWriter, deadline) == 16);
PINNED(offsetof(VisorWriter, categories) == 24);
PINNED(sizeof(VisorWriter) == 32);

PINNED(VISOR_UNIT_NONE == 0);
PINNED(VISOR_UNIT_BYTES == 1);
PINNED(VISOR_UNIT_PERCENT == 2);

PINNED(offsetof(VisorGpuSettings, size) == 0);
PINNED(offsetof(VisorGpuSettings, valid_bits) == 4);
PINNED(offsetof(VisorGpuSettings, period_ns) == 8);
PINNED(offsetof(VisorGpuSettings, name) == 16);
PINNED(offsetof(VisorGpuSettings, api) == 24);

PINNED(offsetof(VisorGpuMark, time) == 0);
PINNED(offsetof(VisorGpuMark, thread) == 8);
PINNED(offsetof(VisorGpuMark, site) == 12);
PINNED(sizeof(VisorGpuMark) == 16);

PINNED(offsetof(VisorGpuResult, zone) == 0);
PINNED(offsetof(VisorGpuResult, begin) == 16);
PINNED(offsetof(VisorGpuResult, end) == 24);
PINNED(sizeof(VisorGpuResult) == 32);

PINNED(offsetof(VisorVulkanSettings, size) == 0);
PINNED(offsetof(VisorVulkanSettings, get_instance_proc_addr) == 8);
PINNED(offsetof(VisorVulkanSettings, get_device_proc_addr) == 16);
PINNED(offsetof(VisorVulkanSettings, instance) == 24);
PINNED(offsetof(VisorVulkanSettings, physical_device) == 32);
PINNED(offsetof(VisorVulkanSettings, device) == 40);
PINNED(offsetof(VisorVulkanSettings, calibrated_timestamps) == 48);
PINNED(offsetof(VisorVulkanSettings, host_query_reset) == 49);
PINNED(offsetof(VisorVulkanSettings, debug_labels) == 50);
PINNED(offsetof(VisorVulkanSettings, max_zones) == 52);
PINNED(offsetof(VisorVulkanSettings, max_views) == 56);

PINNED(offsetof(VisorVulkanTarget, size) == 0);
PINNED(offsetof(VisorVulkanTarget, format) == 4);
PINNED(offsetof(VisorVulkanTarget, color_space) == 8);
PINNED(offsetof(VisorVulkanTarget, samples) == 12);
PINNED(offsetof(VisorVulkanTarget, render_pass) == 16);
PINNED(offsetof(VisorVulkanTarget, subpass) == 24);
PINNED(offsetof(VisorVulkanTarget, depth_format) == 28);
PINNED(offsetof(VisorVulkanTarget, stencil_format) == 32);
PINNED(offsetof(VisorVulkanTarget, frames_in_flight) == 36);
PINNED(offsetof(VisorVulkanTarget, white_nits) == 40);

PINNED(VISOR_SITE_WAITING == 1);
PINNED(VISOR_DETAIL_CODE_BITS == 24);
PINNED(VISOR_DETAIL_END_BIT == 1);

int main(void) {
    return 0;
}
