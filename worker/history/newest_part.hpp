// A snapshot cut down to a number of bytes.
#pragma once

#include "worker/history/snapshot.hpp"

namespace visor {

// Up to half of `bytes` goes to pins and to what outlives the detail, and the rest to the newest blocks.
Snapshot newest_part(Snapshot snapshot, std::size_t bytes);

}  // namespace visor
