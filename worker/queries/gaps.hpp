// What was lost.
#pragma once

#include <vector>

#include "worker/history/snapshot.hpp"

namespace visor {

// The gaps and pauses that overlap `range`, in order of start.
std::vector<Gap> gaps_in(const Snapshot& snapshot, TimeRange range);

std::uint64_t dropped_events(const Snapshot& snapshot);

}  // namespace visor
