// What GPU timers hand to the collector. Any thread may call these; none waits.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/units.hpp"

namespace visor {

enum class GpuCalibration : std::uint8_t {
    estimated,   // the offset is inferred, for lack of a way to read both clocks together
    calibrated,  // the driver or the game read both clocks together
    rejected,    // such readings contradicted the submits, so the offset is inferred
};

struct GpuContextInfo {
    GpuContextId id{};
    std::string name;
    std::string api;
    double period_ns = 1;
    std::uint32_t valid_bits = 64;
    std::int64_t accuracy_ns = 0;  // bound on the error of a position against the CPU's clock; 0 is unknown
    GpuCalibration calibration = GpuCalibration::estimated;
    bool wrapped = false;
    bool is_complete = false;  // all of the queue's work has zones, so it is idle between them

    bool operator==(const GpuContextInfo&) const = default;
};

// The commands within a zone. Only the layer sees them.
struct GpuWork {
    std::uint32_t draws = 0;
    std::uint32_t dispatches = 0;
    std::uint32_t transfers = 0;
    std::uint32_t barriers = 0;

    bool operator==(const GpuWork&) const = default;
    // These wrap, so the difference of two running totals is right.
    GpuWork operator+(const GpuWork& other) const {
        return {draws + other.draws, dispatches + other.dispatches, transfers + other.transfers,
                barriers + other.barriers};
    }
    GpuWork operator-(const GpuWork& other) const {
        return {draws - other.draws, dispatches - other.dispatches, transfers - other.transfers,
                barriers - other.barriers};
    }
};

// A wait is met by the least signal of its semaphore that has at least its value. A binary semaphore
// gets a new id at each signal, and its values are 0.
struct SemaphoreUse {
    std::uint64_t semaphore = 0;
    std::uint64_t value = 0;
    SiteId name{};  // none if the game gave it none
    bool signals = false;
};

struct GpuSemaphoreEvent {
    GpuContextId context{};
    OsTime time{};  // the start of the batch that waits, or the end of the one that signals
    SemaphoreUse use;
};

struct GpuZoneEvent {
    GpuContextId context{};
    SiteId site{};
    OsTime start{};
    OsTime end{};
    std::int64_t self_ns = 0;
    std::uint32_t depth = 0;  // how many zones of its submit enclose it
    TrackId recorded_on{};
    OsTime recorded_at{};
    TrackId submitted_on{};
    OsTime submitted_at{};
    GpuWork work;
};

struct GpuLossEvent {
    GpuContextId context{};
    OsTime start{};
    OsTime end{};
    std::uint64_t zones = 0;
};

// Contexts outlive recordings. `info.id` is ignored. Returns none past 4,096 live contexts.
GpuContextId add_gpu_context(GpuContextInfo info);
// Takes a lock: call it when something changed, not for each zone.
void update_gpu_context(const GpuContextInfo& info);
void remove_gpu_context(GpuContextId id);

void record_gpu_zone(const GpuZoneEvent& zone);
void record_gpu_semaphore(const GpuSemaphoreEvent& semaphore);
void record_gpu_loss(const GpuLossEvent& loss);

// For the collector: the live contexts and those removed since the last call, or nothing if
// `version` is current. Updates `version`, which starts at 0.
std::vector<GpuContextInfo> changed_gpu_contexts(std::uint64_t& version);

}  // namespace visor
