// Makes a block smaller at the price of time, without changing what it says.
#pragma once

#include "worker/blocks/columns.hpp"

namespace visor {

// Compresses each of its columns again. Throws FormatError.
BlockPtr recompress(const BlockPtr& block, Compressor& compressor);

}  // namespace visor
