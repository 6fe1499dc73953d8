// Compares a slow frame with typical ones.
#pragma once

#include <span>

#include "worker/history/snapshot.hpp"
#include "worker/model/hitch.hpp"

namespace visor {

// Each gives up to half of Hitch::max_causes, greatest excess first. A cause's typical time is its
// median over `typical`, which may be empty.

// Of the frame's length.
std::vector<Cause> cpu_causes(const Snapshot& snapshot, const Frame& frame, std::span<const Frame> typical);
// Of the GPU's work that the frame submitted.
std::vector<Cause> gpu_causes(const Snapshot& snapshot, const Frame& frame, std::span<const Frame> typical);

}  // namespace visor
