// For the queries: which lane each GPU zone is drawn in.
#pragma once

#include "worker/blocks/block.hpp"

namespace visor {

// The block's zones in order of start, with `depth` set to a lane: below the zone's parent, and
// further down while another zone of the block is in the way.
std::vector<GpuZone> lay_out_gpu_zones(const Block& block);

}  // namespace visor
