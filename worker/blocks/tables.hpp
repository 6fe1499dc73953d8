// The blocks that hold a recording's tables.
#pragma once

#include <span>

#include "worker/blocks/columns.hpp"

namespace visor {

// So many of the longest sites still fit in a column.
constexpr std::size_t max_sites_per_block = 1024;

BlockPtr encode_info(const RecordingInfo& info);
BlockPtr encode_sites(SiteId first, std::span<const Site> sites, Compressor& compressor);
BlockPtr encode_track(const Track& track);
BlockPtr encode_gpu_context(const GpuContext& context);
// An `extent` or an `end`, which have no payload.
BlockPtr encode_range(BlockType type, TimeRange range);

RecordingInfo decode_info(const Block& block);
std::vector<Site> decode_sites(const Block& block);
Track decode_track(const Block& block);
GpuContext decode_gpu_context(const Block& block);

}  // namespace visor
