// Tracy's C functions for GPU zones. Each context has one stack of zones, and each _serial function is its twin.
#include "functions.h"
#include "gpu_track.hpp"
#include "support.hpp"

namespace {

using tracy::detail::GpuTrack;

struct GpuTracks {
    std::mutex mutex;
    std::array<std::shared_ptr<GpuTrack>, 256> by_number;
};

std::shared_ptr<GpuTrack> track_of(uint8_t number) {
    auto& all = tracy::detail::lasting<GpuTracks>();
    const std::lock_guard<std::mutex> lock(all.mutex);
    return all.by_number[number];
}

VisorSite site_at(uint64_t address) {
    return VISOR_TRACY_SITE_OF(reinterpret_cast<const ___tracy_source_location_data*>(static_cast<uintptr_t>(address)));
}

VisorSite site_with_id(uint64_t id) {
    VisorSite site{};
    site.id = static_cast<uint32_t>(id);
    return site;
}

// A zone that is not being recorded still takes its place, for its end to match.
template <typename Data>
void begin_gpu_zone(const Data& data, VisorSite site) {
    const VisorGpuMark mark = site.id != 0 ? visor_gpu_mark_zone(&site) : VisorGpuMark{visor_gpu_mark().time, 0, 0};
    if (const auto track = track_of(data.context)) track->begin(nullptr, data.queryId, mark);
}

}  // namespace

void ___tracy_emit_gpu_zone_begin(___tracy_gpu_zone_begin_data data) {
    begin_gpu_zone(data, site_at(data.srcloc));
}

void ___tracy_emit_gpu_zone_begin_alloc(___tracy_gpu_zone_begin_data data) {
    begin_gpu_zone(data, site_with_id(data.srcloc));
}

void ___tracy_emit_gpu_zone_begin_callstack(___tracy_gpu_zone_begin_callstack_data data) {
    begin_gpu_zone(data, site_at(data.srcloc));
}

void ___tracy_emit_gpu_zone_begin_alloc_callstack(___tracy_gpu_zone_begin_callstack_data data) {
    begin_gpu_zone(data, site_with_id(data.srcloc));
}

void ___tracy_emit_gpu_zone_end(___tracy_gpu_zone_end_data data) {
    if (const auto track = track_of(data.context)) track->end(nullptr, data.queryId);
}

void ___tracy_emit_gpu_time(___tracy_gpu_time_data data) {
    if (const auto track = track_of(data.context)) track->set_time(data.queryId, static_cast<uint64_t>(data.gpuTime));
}

void ___tracy_emit_gpu_new_context(___tracy_gpu_new_context_data data) {
    constexpr std::array apis{"",      "OpenGL", "Vulkan", "OpenCL",  "Direct3D 12", "Direct3D 11",
                              "Metal", "",       "CUDA",   "Rocprof", "WebGPU"};
    auto track = std::make_shared<GpuTrack>(data.type < apis.size() ? apis[data.type] : "", data.period, 64, true);
    track->calibrate(visor_gpu_mark(), static_cast<uint64_t>(data.gpuTime));
    auto& all = tracy::detail::lasting<GpuTracks>();
    const std::lock_guard<std::mutex> lock(all.mutex);
    all.by_number[data.context].swap(track);
}

void ___tracy_emit_gpu_context_name(___tracy_gpu_context_name_data data) {
    if (const auto track = track_of(data.context)) track->set_name(data.name, data.len);
}

void ___tracy_emit_gpu_calibration(___tracy_gpu_calibration_data data) {
    ___tracy_emit_gpu_time_sync({data.gpuTime, data.context});
}

void ___tracy_emit_gpu_time_sync(___tracy_gpu_time_sync_data data) {
    if (const auto track = track_of(data.context))
        track->calibrate(visor_gpu_mark(), static_cast<uint64_t>(data.gpuTime));
}

#define VISOR_TRACY_SERIAL(call, Data)                                        \
    void ___tracy_emit_gpu_##call##_serial(___tracy_gpu_##Data##_data data) { \
        ___tracy_emit_gpu_##call(data);                                       \
    }

VISOR_TRACY_SERIAL(zone_begin, zone_begin)
VISOR_TRACY_SERIAL(zone_begin_alloc, zone_begin)
VISOR_TRACY_SERIAL(zone_begin_callstack, zone_begin_callstack)
VISOR_TRACY_SERIAL(zone_begin_alloc_callstack, zone_begin_callstack)
VISOR_TRACY_SERIAL(zone_end, zone_end)
VISOR_TRACY_SERIAL(time, time)
VISOR_TRACY_SERIAL(new_context, new_context)
VISOR_TRACY_SERIAL(context_name, context_name)
VISOR_TRACY_SERIAL(calibration, calibration)
VISOR_TRACY_SERIAL(time_sync, time_sync)
