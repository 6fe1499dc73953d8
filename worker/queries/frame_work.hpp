// What the GPU did for one frame, which it often runs after that frame has ended.
#pragma once

#include "worker/queries/statistics.hpp"

namespace visor {

// Of the GPU zones that were submitted in the frame, in no order.
std::vector<SiteStatistics> submitted_gpu_statistics(const Snapshot& snapshot, const Frame& frame);

}  // namespace visor
