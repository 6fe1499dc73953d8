#include "overlay/views/selection_marks.hpp"

#include <cmath>

#include "overlay/views/track_drawing.hpp"
#include "worker/queries/records.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

// As near to `left` as it can be while inside `strip`. Returns its right edge.
float draw_tag(const Canvas& canvas, const Rect& strip, float left, ImU32 color, const std::string& text) {
    const float width = canvas.width_of(text) + px(10);
    left = std::floor(std::max(strip.left, std::min(left, strip.right - width)));
    const Rect tag = strip.between(left, left + width);
    canvas.fill(tag, color);
    canvas.text_centred(tag, colors::dark_text, text);
    return tag.right;
}

// The line runs between two lanes and the tags lie in the row's header, where they hide no zone's name.
void draw_origins(const Canvas& canvas, const TimeAxis& axis, const Rect& area, std::span<const PlacedRow> rows,
                  const PlacedRow& row, const Rect& bar, const ZoneDetails& zone) {
    std::vector<std::pair<float, std::string>> tags;
    float widths = 0;
    const float y = bar.top - px(1);
    for (const ZoneDetails::Origin& origin : zone.origins) {
        if (origin.time > zone.range.start || !axis.range().overlaps({origin.time, zone.range.start})) continue;
        const float x = axis.x(origin.time);
        const PlacedRow* thread = find_row(rows, {RowKind::thread, raw(origin.track)});
        const float from = thread ? thread->lane(0).bottom : y;
        canvas.fill({x, std::min(from, y), x + px(1), std::max(from, y)}, colors::gpu);
        canvas.fill({x, y, bar.left, y + px(2)}, colors::gpu);
        canvas.list.AddCircleFilled({x, from}, px(4) + 1, colors::dark_text);
        canvas.list.AddCircleFilled({x, from}, px(4), colors::gpu);
        tags.emplace_back(x,
                          std::string(origin.label) + " " + format_time(zone.range.start - origin.time) + " earlier");
        widths += canvas.width_of(tags.back().second) + px(12);
    }
    Rect strip{area.left, row.body.top - px(18), area.right - widths, row.body.top - px(2)};
    for (const auto& [x, text] : tags) {
        const float width = canvas.width_of(text) + px(10);
        strip.right += width + px(2);
        // The last is right of its line and the others left of theirs, since the lines are often close.
        const bool is_last = &text == &tags.back().second;
        strip.left = draw_tag(canvas, strip, is_last ? x : x - width, colors::gpu, text) + px(2);
    }
}

// An activity's lane and bar change with the zoom, so it is found by what it is.
void outline_activity(const Canvas& canvas, const TimeAxis& axis, const PlacedRow& placed, const Activity& activity) {
    const auto is_it = [&](const auto& chosen, const auto& other) {
        if constexpr (std::is_same_v<decltype(chosen), decltype(other)>) {
            return chosen.start == other.start && same_interval(chosen, other);
        }
        return false;
    };
    const Row& row = *placed.row;
    for (std::size_t depth = 0; depth < std::min(placed.lanes, row.lanes.size()); ++depth) {
        std::optional<TimeRange> range;
        for (const Bar& bar : row.lanes[depth]) {
            if (!std::visit(is_it, activity, *row.activities[bar.activity])) continue;
            range = {range ? range->start : bar.start, bar.end};
        }
        if (range) canvas.outline(axis.place(*range, placed.lane(depth)).inset(-1, -1), colors::text, px(2));
    }
}

}  // namespace

void draw_flow_arrow(const Canvas& canvas, const TimeAxis& axis, const Rect& area, std::span<const PlacedRow> rows,
                     const Flow& flow, bool is_chosen) {
    const PlacedRow* submitter = find_row(rows, {RowKind::thread, raw(flow.submitted_on)});
    const PlacedRow* runner = find_row(rows, {RowKind::jobs, raw(flow.ran_on)});
    if (!runner) runner = find_row(rows, {RowKind::thread, raw(flow.ran_on)});
    if (!runner || !axis.range().overlaps({flow.start, flow.began})) return;
    const Clip clip(canvas, area);
    const Rect lane = runner->lane(0);
    const ImVec2 to{axis.x(flow.began), std::floor((lane.top + lane.bottom) / 2)};
    const ImVec2 from{axis.x(flow.start), submitter ? submitter->body.bottom - px(2) : to.y};
    const ImU32 color = with_alpha(colors::text, is_chosen ? 255 : 110);
    const float head = px(is_chosen ? 5 : 4);
    // Down first and then along, so that the level part is the time in the queue.
    canvas.list.AddBezierCubic(from, {from.x, to.y}, {from.x, to.y}, {std::max(from.x, to.x - head), to.y}, color,
                               px(is_chosen ? 2 : 1), 12);
    canvas.list.AddTriangleFilled(to + ImVec2(1, 0), to + ImVec2(-head - 2, head), to + ImVec2(-head - 2, -head),
                                  color);
    canvas.list.AddCircleFilled(from, head - px(1), color, 10);
}

void draw_selected_range(const Canvas& canvas, const TimeAxis& axis, const Rect& ruler, float bottom, TimeRange range) {
    if (!range.overlaps(axis.range())) return;
    const Rect area{ruler.left, ruler.top, axis.x(axis.range().end), bottom};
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
    if (!row) return;
    const Clip clip(canvas, area);
    if (place.activity) return outline_activity(canvas, axis, *row, *place.activity);
    if (place.depth >= row->lanes) return;
    const Rect bar = axis.place(zone.range, row->lane(place.depth));
    // White alone is lost on a pale zone.
    if (bar.width() > px(8)) canvas.outline(bar, colors::dark_text, px(2));
    canvas.outline(bar.inset(-1, -1), colors::text, px(2));
    draw_origins(canvas.small(), axis, area, rows, *row, bar, zone);
}

}  // namespace visor
