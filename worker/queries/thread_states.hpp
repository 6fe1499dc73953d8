// What each thread and fiber was in, and what it was waiting for, at one moment.
#pragma once

#include "worker/history/snapshot.hpp"
#include "worker/model/activity.hpp"

namespace visor {

struct ThreadState {
    TrackId track{};
    std::vector<Zone> zones;  // outermost first
    std::optional<LockUse> waits_for;
    std::vector<LockUse> holders;  // of that lock
    std::vector<LockUse> holds;
    std::vector<Flow> awaited;  // unfinished jobs that it has said it waits for, if it is in a waiting zone
    std::optional<Flow> job;    // that it is running
    TrackId fiber{};            // that it is running
};

// Leaves out a track that is in nothing, if it has ended or is a fiber.
std::vector<ThreadState> thread_states(const Snapshot& snapshot, Time time);
// The same, with the likeliest causes first: the track at fault, those that it waits for, any others with a lock, and
// last those that are in nothing.
std::vector<ThreadState> states_at_incident(const Snapshot& snapshot, Time time, TrackId at_fault);

}  // namespace visor
