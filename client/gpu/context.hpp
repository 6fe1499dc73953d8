// One queue's track: takes raw timestamps, and hands the sink zones on the CPU's clock.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "client/gpu/clock.hpp"
#include "client/gpu/mark.hpp"
#include "client/gpu/sink.hpp"

namespace visor::gpu {

struct RawZone {
    Mark recorded;
    Mark submitted;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::uint64_t begin_order = 0;  // as in OrderedZone
    std::uint64_t end_order = 0;
    GpuWork work;
    std::vector<SemaphoreUse> semaphores;
};

// One thread at a time.
class Context {
public:
    // Takes the name, API, period and valid bits from `info`. Throws std::invalid_argument if one
    // is out of range, and std::runtime_error if there are too many contexts.
    Context(Sink& sink, GpuContextInfo info);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    void set_name(std::string name);

    void calibrate(std::uint64_t timestamp, OsTime before, OsTime after);
    // The queue wrote `timestamp` between these two. It narrows an estimate, and is no calibration.
    void resynchronise(std::uint64_t timestamp, OsTime before, OsTime after);

    // Zones that have finished and may enclose one another, and how many more, from the submits
    // since `first_submit`, will have no result.
    void report(std::span<const RawZone> zones, std::uint64_t lost, OsTime first_submit);

    // Says so once.
    void warn_of_endless_zone(SiteId site);

private:
    struct Latest {
        std::uint64_t timestamp = 0;
        std::int64_t time = 0;
    };

    std::optional<OsTime> record(std::span<const RawZone> zones, OsTime now);
    std::int64_t place(std::uint64_t origin, Clock::Bounds bounds, std::int64_t first_start);
    void publish(std::int64_t accuracy_ns);

    Sink& sink_;
    GpuContextInfo info_;
    Clock clock_;
    std::optional<Latest> latest_;  // the end of the last zone
    bool warned_impossible_ = false;
    bool warned_endless_ = false;
};

}  // namespace visor::gpu
