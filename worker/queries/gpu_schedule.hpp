// Why GPU work ran when it did: its submit, the semaphores that it waited for, and where its queue had nothing to do.
#pragma once

#include <vector>

#include "worker/history/snapshot.hpp"

namespace visor {

// From a submit on `thread`, or from the end of a batch on `signaller`, to the start of work on `context`.
struct GpuLink {
    Time start = 0;
    Time end = 0;
    GpuContextId context{};
    TrackId thread{};
    GpuContextId signaller{};
    SiteId semaphore{};  // its name, if it has one
};

struct GpuIdle {
    GpuContextId context{};
    TimeRange range;
};

struct GpuSchedule {
    std::vector<GpuLink> links;
    std::vector<GpuIdle> idle;
};

// The waits of batches that start in the range, where the signal came within the second before it.
std::vector<GpuLink> semaphore_links(const Snapshot& snapshot, GpuContextId context, TimeRange range);

// What can be told apart at `resolution`, and so nothing of a long range. It leaves out a queue's waits for itself.
GpuSchedule gpu_schedule(const Snapshot& snapshot, TimeRange range, Time resolution);

}  // namespace visor
