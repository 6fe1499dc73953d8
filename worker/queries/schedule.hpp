// When a thread ran, waited or was pre-empted. It is known only while sampling, and not on Windows.
#pragma once

#include <stop_token>

#include "worker/history/snapshot.hpp"
#include "worker/model/code.hpp"

namespace visor {

// In order of time, with their pieces joined.
std::vector<ThreadSpan> thread_spans_in(const Snapshot& snapshot, TrackId track, TimeRange range,
                                        const std::stop_token& stop = {});

struct ScheduledTime {
    Time running = 0;
    Time waiting = 0;
    Time preempted = 0;

    Time known() const { return running + waiting + preempted; }
};

// For a fiber, that of the threads while they ran it.
ScheduledTime scheduled_time(const Snapshot& snapshot, TrackId track, TimeRange range);

}  // namespace visor
