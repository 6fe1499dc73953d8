// A snapshot cut down to a number of bytes.
#pragma once

#include "worker/history/snapshot.hpp"

namespace visor {

// At least half of `bytes` goes to the newest blocks. Of the older ones, what outlives the detail comes
// first, and then the pins.
Snapshot newest_part(Snapshot snapshot, std::size_t bytes);

}  // namespace visor
