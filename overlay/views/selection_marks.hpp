// What is drawn over a timeline to show the selection.
#pragma once

#include "overlay/views/track_layout.hpp"
#include "overlay/views/zone_details.hpp"

namespace visor {

// From the ruler, where its length is written, down to `bottom`.
void draw_selected_range(const Canvas& canvas, const TimeAxis& axis, const Rect& ruler, float bottom, TimeRange range);

// An outline and, for a GPU zone, lines from where the CPU recorded and submitted it.
void draw_selected_zone(const Canvas& canvas, const TimeAxis& axis, const Rect& area, std::span<const PlacedRow> rows,
                        const ZonePlace& place, const ZoneDetails& zone);

// From where a job was submitted to where it began to run.
void draw_flow_arrow(const Canvas& canvas, const TimeAxis& axis, const Rect& area, std::span<const PlacedRow> rows,
                     const Flow& flow, bool is_chosen);

}  // namespace visor
