// The hitches that were found while recording.
#pragma once

#include "worker/history/snapshot.hpp"
#include "worker/model/hitch.hpp"

namespace visor {

// Oldest first, with their hottest functions. They outlive their detail: Snapshot::knows() says whether that is there.
std::vector<Hitch> all_hitches(const Snapshot& snapshot);

// These two are cheap however many there are.
std::optional<Hitch> latest_hitch(const Snapshot& snapshot);
std::uint64_t hitch_count(const Snapshot& snapshot);

}  // namespace visor
