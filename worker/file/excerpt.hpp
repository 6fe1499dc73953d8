// Part of a recording, as a recording of its own.
#pragma once

#include "worker/history/snapshot.hpp"

namespace visor {

// What the snapshot has of `range`. It shares the blocks that overlap it, but for the checkpoints
// of memory, which are made anew for its start.
Snapshot excerpt(const Snapshot& snapshot, TimeRange range);

}  // namespace visor
