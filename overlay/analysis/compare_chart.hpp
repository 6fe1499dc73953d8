// For the Compare tab: the two sides' times per frame, one histogram over the other.
#pragma once

#include "overlay/views/canvas.hpp"
#include "worker/compare/comparison.hpp"

namespace visor {

// In the current ImGui window. The figures of `row` are marked. Draws nothing if `rect` is too small.
void draw_distributions(Rect rect, const compare::Distributions& distributions, const compare::Row& row);

}  // namespace visor
