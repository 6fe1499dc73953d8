// Draws the rows of a timeline, in time that follows the pixels and not the zones.
#pragma once

#include "overlay/views/track_layout.hpp"

namespace visor {

// Draws what lies within `area`. Zones of other sites than `highlighted`, if there is one, are dimmed.
void draw_tracks(const Canvas& canvas, const TrackData& data, std::span<const PlacedRow> rows, const TimeAxis& axis,
                 const Rect& area, SiteId highlighted = SiteId::none);

// Lines at both ends of a range, from the top of `area` to its bottom.
void draw_range_edges(const Canvas& canvas, const TimeAxis& axis, const Rect& area, TimeRange range, ImU32 color);

}  // namespace visor
