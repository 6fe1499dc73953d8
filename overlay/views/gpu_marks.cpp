#include "overlay/views/gpu_marks.hpp"

#include <cmath>

#include "worker/wording/format.hpp"

namespace visor {
namespace {

void draw_idle(const Canvas& canvas, const TimeAxis& axis, const PlacedRow& row, TimeRange range) {
    const Rect lane = row.lane(0);
    const Rect rect = lane.between(std::max(axis.x(range.start), lane.left), std::min(axis.x(range.end), lane.right));
    const std::string text = "idle " + format_time(range.length());
    if (canvas.width_of(text) + px(8) < rect.width()) canvas.text_centred(rect, colors::dim_text, text);
}

// Its slant is the delay.
void draw_link(const Canvas& canvas, const TimeAxis& axis, const PlacedRow& source, const PlacedRow& target,
               const GpuLink& link) {
    const bool comes_down = source.body.top < target.body.top;
    const ImVec2 from{axis.x(link.start), comes_down ? source.lane(0).bottom : source.lane(0).top};
    const ImVec2 to{axis.x(link.end), comes_down ? target.lane(0).top : target.lane(0).bottom};
    const ImVec2 way = to - from;
    const ImVec2 back = way * (px(6) / std::max(1.0F, std::hypot(way.x, way.y)));
    const ImVec2 side{back.y / 2, -back.x / 2};
    const ImU32 color = with_alpha(link.thread != TrackId::none ? colors::gpu : colors::accent, 190);
    canvas.list.AddLine(from, to - back, color, px(1));
    canvas.list.AddTriangleFilled(to, to - back + side, to - back - side, color);

    const std::string delay = format_time(link.end - link.start);
    const float width = canvas.width_of(delay) + px(8);
    if (way.x < width + px(16)) return;
    // In the header that the arrow crosses, where it hides no zone.
    const float top = (comes_down ? target : source).body.top - px(17);
    const float along = std::clamp((top + px(8) - from.y) / way.y, 0.0F, 1.0F);
    const float left = std::clamp(from.x + along * way.x - width / 2, from.x + px(4), to.x - width - px(8));
    const Rect tag = Rect::at({std::floor(left), top}, {width, px(16)});
    canvas.fill(tag, colors::header);
    canvas.outline(tag, color, 1);
    canvas.text_centred(tag, colors::text, delay);
}

}  // namespace

void draw_gpu_schedule(const Canvas& canvas, const TimeAxis& axis, std::span<const PlacedRow> rows,
                       const GpuSchedule& schedule) {
    const auto open_row = [&](RowKey key) {
        const PlacedRow* const row = find_row(rows, key);
        return row != nullptr && row->lanes > 0 ? row : nullptr;
    };
    for (const GpuIdle& idle : schedule.idle) {
        const PlacedRow* const row = open_row({RowKind::gpu, raw(idle.context)});
        if (row != nullptr && idle.range.overlaps(axis.range())) draw_idle(canvas, axis, *row, idle.range);
    }
    for (const GpuLink& link : schedule.links) {
        const PlacedRow* const target = open_row({RowKind::gpu, raw(link.context)});
        const PlacedRow* const source =
            open_row(link.thread != TrackId::none ? RowKey{RowKind::thread, raw(link.thread)}
                                                  : RowKey{RowKind::gpu, raw(link.signaller)});
        if (source != nullptr && target != nullptr && source != target &&
            axis.range().overlaps({link.start, link.end})) {
            draw_link(canvas, axis, *source, *target, link);
        }
    }
}

}  // namespace visor
