// The header of a GPU context's track.
#pragma once

#include "worker/history/snapshot.hpp"

namespace visor {

std::string gpu_context_name(const Snapshot& snapshot, GpuContextId id);

// What follows the name, in short phrases that may be wrapped between.
std::vector<std::string> gpu_context_facts(const Snapshot& snapshot, const GpuContext& context);

}  // namespace visor
