// Tracy's frame images are BC1 too, but number the four colours of a square in another order.
#pragma once

#include <string_view>

#include "worker/model/activity.hpp"

namespace visor::tracy_wire {

// Upright, and no larger than Visor keeps them. Empty if the size does not match the data.
std::optional<FrameImage> from_wire(FrameImage image, bool is_upside_down);
// Its sides are then multiples of 4.
FrameImage to_wire(FrameImage image);

}  // namespace visor::tracy_wire
