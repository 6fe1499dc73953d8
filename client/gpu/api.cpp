// The functions of <visor/gpu.h>.
#include <visor/gpu.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include "client/clock.hpp"
#include "client/gpu/context.hpp"
#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/sized_settings.hpp"

using namespace visor;

struct VisorGpuContext {
    std::mutex mutex;
    gpu::Context context;
};

namespace {

constexpr VisorGpuSettings defaults{.size = sizeof(VisorGpuSettings), .valid_bits = 64, .period_ns = 1, .name = "GPU"};

VisorGpuMark to_public(gpu::Mark mark) {
    return {raw(mark.time), raw(mark.track), raw(mark.site)};
}

gpu::Mark from_public(VisorGpuMark mark) {
    return {OsTime{mark.time}, TrackId{mark.thread}, SiteId{mark.site}};
}

template <typename Body>
void with_context(VisorGpuContext* handle, Body body) {
    if (handle == nullptr || threads_are_gone()) return;
    guarded([&] {
        const std::lock_guard lock(handle->mutex);
        body(handle->context);
    });
}

// Of two zones that begin together, the one that ends later is the outer, and then the one listed first.
std::vector<gpu::RawZone> raw_zones(std::span<const VisorGpuResult> results, gpu::Mark submit) {
    std::vector<gpu::RawZone> zones;
    for (const VisorGpuResult& result : results) {
        if (result.zone.site != 0) zones.push_back({from_public(result.zone), submit, result.begin, result.end});
    }
    std::ranges::stable_sort(zones, std::greater(), [](const gpu::RawZone& zone) { return zone.end - zone.begin; });
    for (std::size_t i = 0; i < zones.size(); ++i) {
        zones[i].begin_order = i;
        zones[i].end_order = 2 * zones.size() - i;
    }
    return zones;
}

}  // namespace

void visor_gpu_default_settings(VisorGpuSettings* settings, size_t size) {
    write_settings(defaults, settings, size);
}

VisorGpuContext* visor_gpu_create(const VisorGpuSettings* settings) {
    if (threads_are_gone()) return nullptr;
    return guarded([&] {
        const VisorGpuSettings given = read_settings(defaults, settings, "VisorGpuSettings");
        return new VisorGpuContext{.context{gpu::collector_sink(),
                                            {.name = given.name != nullptr ? given.name : "",
                                             .api = given.api != nullptr ? given.api : "",
                                             .period_ns = given.period_ns,
                                             .valid_bits = given.valid_bits}}};
    });
}

void visor_gpu_set_name(VisorGpuContext* context, const char* name) {
    with_context(context, [&](gpu::Context& each) { each.set_name(name != nullptr ? name : ""); });
}

void visor_gpu_destroy(VisorGpuContext* context) {
    if (!threads_are_gone()) delete context;
}

VisorGpuMark visor_gpu_mark_zone(VisorSite* site) {
    return guarded([&] { return to_public(gpu::mark_zone(site)); });
}

VisorGpuMark visor_gpu_mark_zone_dynamic(const char* name, size_t name_size, const char* function, const char* file,
                                         uint32_t line) {
    return guarded([&] { return to_public(gpu::mark_zone(name, name_size, function, file, line)); });
}

VisorGpuMark visor_gpu_mark(void) {
    return guarded([] { return to_public(gpu::mark_now()); });
}

void visor_gpu_calibrate(VisorGpuContext* context, VisorGpuMark before, uint64_t timestamp) {
    const OsTime after = read_os_time();
    with_context(context, [&](gpu::Context& locked) { locked.calibrate(timestamp, OsTime{before.time}, after); });
}

void visor_gpu_report(VisorGpuContext* context, VisorGpuMark submit, const VisorGpuResult* results, size_t count) {
    if (results == nullptr) return;
    with_context(context, [&](gpu::Context& locked) {
        locked.report(raw_zones({results, count}, from_public(submit)), 0, OsTime{submit.time});
    });
}

void visor_gpu_report_lost(VisorGpuContext* context, VisorGpuMark submit, size_t count) {
    with_context(context, [&](gpu::Context& locked) { locked.report({}, count, OsTime{submit.time}); });
}
