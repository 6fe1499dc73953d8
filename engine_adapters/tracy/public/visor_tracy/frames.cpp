// Tracy's C functions for the program's life, its threads and its frames, and the parameters that each frame polls.
#include <atomic>
#include <limits>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "../tracy/Tracy.hpp"
#include "support.hpp"

#include <visor/gpu.h>

namespace {

struct Parameter {
    std::string name;
    int kind;
    int32_t value;

    // Declares it at the first call. Returns whether the viewer has changed or pressed it since the last.
    bool poll() {
        using Limits = std::numeric_limits<int32_t>;
        if (kind == TracyParamTypeTrigger) return visor_parameter_trigger(name.c_str());
        const int32_t before = value;
        value = kind == TracyParamTypeBool ? visor_parameter_bool(name.c_str(), value != 0)
                                           : visor_parameter_int(name.c_str(), value, Limits::min(), Limits::max());
        return value != before;
    }
};

struct Parameters {
    std::mutex mutex;
    std::map<uint32_t, Parameter> by_index;
    void (*callback)(void*, uint32_t, int32_t) = nullptr;
    void* data = nullptr;
};

std::atomic<bool> has_parameters{false};

void tell_of_changed_parameters() {
    auto& all = tracy::detail::lasting<Parameters>();
    std::unique_lock<std::mutex> lock(all.mutex);
    const auto callback = all.callback;
    void* const data = all.data;
    if (callback == nullptr) return;
    std::vector<std::pair<uint32_t, int32_t>> changes;
    for (auto& [index, parameter] : all.by_index) {
        if (parameter.poll()) changes.emplace_back(index, parameter.value);
    }
    lock.unlock();
    for (const auto& [index, value] : changes) {
        callback(data, index, value);
    }
}

}  // namespace

void visor_tracy_parameter_register(void (*callback)(void* data, uint32_t index, int32_t value), void* data) {
    auto& all = tracy::detail::lasting<Parameters>();
    const std::lock_guard<std::mutex> lock(all.mutex);
    all.callback = callback;
    all.data = data;
}

void visor_tracy_parameter_setup(uint32_t index, const char* name, int kind, int32_t value) {
    Parameter parameter{name, kind, value};
    parameter.poll();
    auto& all = tracy::detail::lasting<Parameters>();
    const std::lock_guard<std::mutex> lock(all.mutex);
    all.by_index[index] = std::move(parameter);
    has_parameters = true;
}

void ___tracy_startup_profiler() {
    if (!visor_is_recording()) visor_start(nullptr);
}

// The recording may be the layer's or the overlay's too, and exit completes its files.
void ___tracy_shutdown_profiler() {}

int32_t ___tracy_profiler_started() {
    return visor_is_recording();
}

int32_t ___tracy_connected() {
    return visor_is_recording();
}

int64_t ___tracy_get_time() {
    return visor_gpu_mark().time;
}

int ___tracy_begin_sampling_profiling() {
    visor_sample(1000);
    return visor_is_recording() ? 1 : 0;
}

void ___tracy_end_sampling_profiling() {
    visor_sample(0);
}

void ___tracy_set_thread_name(const char* name) {
    visor_thread_name(name);
}

// Tracy knows a fiber by the address of its name.
void ___tracy_fiber_enter(const char* name) {
    visor_fiber_enter(reinterpret_cast<uintptr_t>(name), name);
}

void ___tracy_fiber_leave() {
    visor_fiber_leave();
}

void ___tracy_emit_frame_mark(const char* name) {
    visor_frame(name);
    if (name == nullptr && has_parameters) tell_of_changed_parameters();
}

void ___tracy_emit_frame_mark_start(const char* name) {
    visor_frame_begin(name);
}

void ___tracy_emit_frame_mark_end(const char* name) {
    visor_frame_end(name);
}

void ___tracy_emit_frame_image(const void* pixels, uint16_t width, uint16_t height, uint8_t frames_ago, int32_t flip) {
    const ptrdiff_t pitch = 4 * ptrdiff_t{width};
    if (pixels == nullptr || height == 0) return;
    const char* const top_row = static_cast<const char*>(pixels) + (flip != 0 ? pitch * (height - 1) : 0);
    visor_frame_image(top_row, width, height, flip != 0 ? -pitch : pitch, frames_ago);
}
