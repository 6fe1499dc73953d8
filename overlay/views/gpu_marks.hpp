// What is drawn over the GPU's tracks: where a queue was idle, and arrows from submits and semaphores' signals.
#pragma once

#include "overlay/views/track_layout.hpp"

namespace visor {

void draw_gpu_schedule(const Canvas& canvas, const TimeAxis& axis, std::span<const PlacedRow> rows,
                       const GpuSchedule& schedule);

}  // namespace visor
