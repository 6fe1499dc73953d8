// Draws the rows of a timeline, in time that follows the pixels and not the zones.
#pragma once

#include "overlay/views/track_layout.hpp"

namespace visor {

// What stands out, by the dimming of the rest.
struct Highlight {
    SiteId site = SiteId::none;
    std::optional<std::uint64_t> lock;  // among the locks
};

// Draws what lies within `area`.
void draw_tracks(const Canvas& canvas, const TrackData& data, std::span<const PlacedRow> rows, const TimeAxis& axis,
                 const Rect& area, Highlight highlight = {});

// Lines at both ends of a range, from the top of `area` to its bottom.
void draw_range_edges(const Canvas& canvas, const TimeAxis& axis, const Rect& area, TimeRange range, ImU32 color);

}  // namespace visor
