// The functions of <visor/vulkan.h>.
#include <vector>

#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/recorder.hpp"
#include "client/sized_settings.hpp"
#include "client/vulkan/clock_probe.hpp"
#include "client/vulkan/handles.hpp"
#include "client/vulkan/layer_access.hpp"

using namespace visor;

namespace {

constexpr VisorVulkanSettings vulkan_defaults{.size = sizeof(VisorVulkanSettings), .max_zones = 4096, .max_views = 2};

VisorVulkan* create(const VisorVulkanSettings* settings, PFN_vkSetDeviceLoaderData set_loader_data) noexcept {
    if (threads_are_gone()) return nullptr;
    return guarded([&] {
        const VisorVulkanSettings given = read_settings(vulkan_defaults, settings, "VisorVulkanSettings");
        return std::make_unique<VisorVulkan>(given, set_loader_data, gpu::collector_sink()).release();
    });
}

// Buffers keep their zones when a recording stops, and those still need their queries reset. So
// calls are skipped when there are no zones, rather than when there is no recording.
template <typename Body>
void if_any_zones(VisorVulkanQueue* queue, Body body) {
    if (queue == nullptr || queue->vulkan.timer.idle() || threads_are_gone()) return;
    guarded([&] { body(queue->vulkan); });
}

void begin_label(const VisorVulkan& vulkan, VkCommandBuffer commands, SiteId site) {
    const SiteKey key = detail::recorder->sites.at(site);
    const std::string name(key.name);
    VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name.c_str()};
    for (int channel = 0; key.color != 0 && channel < 4; ++channel) {
        label.color[channel] = static_cast<float>((key.color << 8 | 255) >> (24 - 8 * channel) & 255) / 255;
    }
    vulkan.begin_label(commands, &label);
}

template <typename MakeMark>
VisorGpuZone begin_zone(VisorVulkanQueue* queue, VkCommandBuffer commands, MakeMark make_mark) {
    if (queue == nullptr || commands == VK_NULL_HANDLE) return 0;
    return guarded([&]() -> VisorGpuZone {
        VisorVulkan& vulkan = queue->vulkan;
        const gpu::Mark mark = make_mark();
        if (mark.site == SiteId::none || !vulkan.queries.prepare()) return 0;
        const auto begun = vulkan.timer.begin(commands, mark);
        if (!begun) return 0;
        vulkan.queries.write(commands, begun->slot);
        if (vulkan.begin_label != nullptr) begin_label(vulkan, commands, mark.site);
        return begun->zone;
    });
}

}  // namespace

VisorVulkan* visor::create_layer_vulkan(const VisorVulkanSettings& settings,
                                        PFN_vkSetDeviceLoaderData set_loader_data) noexcept {
    return create(&settings, set_loader_data);
}

void visor_vulkan_default_settings(VisorVulkanSettings* settings, size_t size) {
    write_settings(vulkan_defaults, settings, size);
}

VisorVulkan* visor_vulkan_create(const VisorVulkanSettings* settings) {
    return create(settings, nullptr);
}

void visor_vulkan_destroy(VisorVulkan* vulkan) {
    if (!threads_are_gone()) delete vulkan;
}

VisorVulkanQueue* visor_vulkan_queue(VisorVulkan* vulkan, VkQueue queue, uint32_t family, const char* name) {
    if (vulkan == nullptr || threads_are_gone()) return nullptr;
    return guarded([&] { return &vulkan->add_queue(queue, family, name != nullptr ? name : ""); });
}

void visor_vulkan_collect(VisorVulkan* vulkan) {
    if (vulkan == nullptr || threads_are_gone()) return;
    guarded([&] { vulkan->timer.collect(); });
}

void visor_vulkan_resync(VisorVulkanQueue* queue) {
    if (queue == nullptr || threads_are_gone()) return;
    guarded([&] {
        if (!is_recording()) return;
        VisorVulkan& vulkan = queue->vulkan;
        const std::vector<ClockProbe> probes = probe_clock(vulkan.device, queue->handle, queue->family);
        // The queue is idle now. Its earlier results go first, so that the estimate ends at the probes.
        vulkan.timer.collect();
        for (const ClockProbe& probe : probes) {
            vulkan.timer.resynchronise(queue->number, probe.timestamp, probe.before, probe.after);
        }
    });
}

VisorGpuZone visor_vulkan_zone_begin(VisorVulkanQueue* queue, VkCommandBuffer commands, VisorSite* site) {
    return begin_zone(queue, commands, [&] { return gpu::mark_zone(site); });
}

VisorGpuZone visor_vulkan_zone_begin_dynamic(VisorVulkanQueue* queue, VkCommandBuffer commands, const char* name,
                                             size_t name_size, const char* function, const char* file, uint32_t line) {
    return begin_zone(queue, commands, [&] { return gpu::mark_zone(name, name_size, function, file, line); });
}

void visor_vulkan_zone_end(VisorVulkanQueue* queue, VkCommandBuffer commands, VisorGpuZone zone) {
    if (zone == 0 || queue == nullptr || commands == VK_NULL_HANDLE || threads_are_gone()) return;
    guarded([&] {
        if (const auto slot = queue->vulkan.timer.book().end(commands, zone)) {
            if (queue->vulkan.end_label != nullptr) queue->vulkan.end_label(commands);
            queue->vulkan.queries.write(commands, *slot);
        }
    });
}

void visor_vulkan_submit(VisorVulkanQueue* queue, uint32_t count, const VkSubmitInfo* submits) {
    if_any_zones(queue, [&](VisorVulkan& vulkan) {
        std::vector<gpu::Commands> buffers;
        for (const VkSubmitInfo& submit : std::span(submits, count)) {
            buffers.insert(buffers.end(), submit.pCommandBuffers, submit.pCommandBuffers + submit.commandBufferCount);
        }
        vulkan.timer.submit(queue->number, buffers, current_track());
    });
}

void visor_vulkan_submit2(VisorVulkanQueue* queue, uint32_t count, const VkSubmitInfo2* submits) {
    if_any_zones(queue, [&](VisorVulkan& vulkan) {
        std::vector<gpu::Commands> buffers;
        for (const VkSubmitInfo2& submit : std::span(submits, count)) {
            for (const auto& info : std::span(submit.pCommandBufferInfos, submit.commandBufferInfoCount)) {
                buffers.push_back(info.commandBuffer);
            }
        }
        vulkan.timer.submit(queue->number, buffers, current_track());
    });
}

void visor_vulkan_execute(VisorVulkanQueue* queue, VkCommandBuffer primary, uint32_t count,
                          const VkCommandBuffer* secondaries) {
    if_any_zones(queue, [&](VisorVulkan& vulkan) {
        vulkan.timer.book().execute(primary, std::vector<gpu::Commands>(secondaries, secondaries + count));
    });
}

void visor_vulkan_discard(VisorVulkanQueue* queue, VkCommandBuffer commands) {
    if_any_zones(queue, [&](VisorVulkan& vulkan) { vulkan.timer.book().discard(commands); });
}
