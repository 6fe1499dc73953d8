#include "overlay/views/selection_marks.hpp"

#include <cmath>

#include "overlay/views/track_drawing.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

const PlacedRow* find_row(std::span<const PlacedRow> rows, RowKey key) {
    const auto found = std::ranges::find_if(rows, [&](const PlacedRow& row) { return row.row->key == key; });
    return found == rows.end() ? nullptr : &*found;
}

// As near to `left` as it can be while inside `strip`.
void draw_tag(const Canvas& canvas, const Rect& strip, float left, ImU32 color, const std::string& text) {
    const float width = canvas.width_of(text) + px(10);
    left = std::floor(std::max(strip.left, std::min(left, strip.right - width)));
    const Rect tag = strip.between(left, left + width);
    canvas.fill(tag, color);
    canvas.text_centred(tag, colors::dark_text, text);
}

}  // namespace

void draw_selected_range(const Canvas& canvas, const TimeAxis& axis, const Rect& ruler, float bottom, TimeRange range) {
    if (!range.overlaps(axis.range())) return;
    const Rect area{ruler.left, ruler.top, ruler.right, bottom};
    const Clip clip(canvas, area);
    const Rect covered = axis.place(range, area);
    canvas.fill(covered, with_alpha(colors::accent, 30));
    draw_range_edges(canvas, axis, area, range, colors::accent);
    const std::string length = format_time(range.length());
    const float left = (covered.left + covered.right - canvas.small().width_of(length) - px(10)) / 2;
    draw_tag(canvas.small(), ruler.inset(0, px(2)), left, colors::accent, length);
}

void draw_selected_zone(const Canvas& canvas, const TimeAxis& axis, const Rect& area, std::span<const PlacedRow> rows,
                        const ZonePlace& place, const ZoneDetails& zone) {
    const PlacedRow* row = find_row(rows, place.row);
    if (!row || place.depth >= row->lanes) return;
    const Clip clip(canvas, area);
    const Rect bar = axis.place(zone.range, row->lane(place.depth));
    canvas.outline(bar.inset(-1, -1), colors::text, px(2));

    const float y = bar.top + std::floor(bar.height() / 2);
    float label_y = y;  // each label has a lane of its own, so that they do not collide
    for (const ZoneDetails::Origin& origin : zone.origins) {
        if (origin.time > zone.range.start || !axis.range().overlaps({origin.time, zone.range.start})) continue;
        const float x = axis.x(origin.time);
        const PlacedRow* thread = find_row(rows, {RowKind::thread, raw(origin.track)});
        const float from = thread ? thread->lane(0).bottom : y;
        canvas.fill({x, std::min(from, y), x + px(1), std::max(from, label_y)}, colors::gpu);
        canvas.fill({x, y, bar.left, y + px(1)}, colors::gpu);
        canvas.list.AddCircleFilled({x, from}, px(4) + 1, colors::dark_text);
        canvas.list.AddCircleFilled({x, from}, px(4), colors::gpu);

        const std::string text =
            std::string(origin.label) + " " + format_time(zone.range.start - origin.time) + " earlier";
        const float width = canvas.small().width_of(text) + px(10);
        draw_tag(canvas.small(), {area.left, label_y - px(8), area.right, label_y + px(8)}, x - width, colors::gpu,
                 text);
        label_y += lane_height();
    }
}

}  // namespace visor
