// All that GPU timing needs from the rest of the process, so that tests can stand in for it.
#pragma once

#include <string>
#include <string_view>

#include "client/gpu_events.hpp"

namespace visor::gpu {

class Sink {
public:
    virtual ~Sink() = default;

    virtual OsTime now() = 0;
    virtual GpuContextId add_context(const GpuContextInfo& info) = 0;
    virtual void update_context(const GpuContextInfo& info) = 0;
    virtual void remove_context(GpuContextId id) = 0;
    virtual void record(const GpuZoneEvent& zone) = 0;
    virtual void record(const GpuSemaphoreEvent& semaphore) = 0;
    virtual void record(const GpuLossEvent& loss) = 0;
    virtual void warn(std::string_view text) = 0;
    // A recorded site's name and location, for a warning.
    virtual std::string describe(SiteId site) = 0;
};

// The OS's clock, the collector and the log. Never destroyed.
Sink& collector_sink();

}  // namespace visor::gpu
