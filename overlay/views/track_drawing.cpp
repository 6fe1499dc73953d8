#include "overlay/views/track_drawing.hpp"

#include <cmath>

#include "overlay/views/gpu_marks.hpp"
#include "overlay/views/sample_rows.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

// The values at the bottom and the top of a plot.
std::pair<double, double> scale_of(const Row& row) {
    const PlotCurve& curve = row.curve;
    if (row.unit == Unit::percent) return {std::min(0.0, curve.min), std::max(100.0, curve.max)};
    // A few bytes in a gigabyte must not look like a cliff.
    if (row.unit == Unit::bytes && curve.max > 0) return {std::min(curve.min, curve.max * 0.9), curve.max};
    return {curve.min, curve.max};
}

class Painter {
public:
    Painter(const Canvas& canvas, const TrackData& data, const TimeAxis& axis, const Rect& area, Highlight highlight)
        : canvas_(canvas.small()), data_(data), axis_(axis), area_(area), highlight_(highlight) {}

    bool is_visible(const Rect& rect) const { return rect.bottom > area_.top && rect.top < area_.bottom; }

    void draw_name(const PlacedRow& placed) const {
        const Row& row = *placed.row;
        const bool is_beneath = is_beneath_a_track(row.key.kind);
        if (!is_beneath) canvas_.fill({area_.left, placed.rect.top, area_.right, placed.rect.top + 1}, colors::rule);
        Rect gutter{area_.left + px(is_beneath ? 16 : 4), placed.body.top, placed.body.left - px(6),
                    placed.body.bottom};
        // The name of a tall row stays in sight while the row does.
        gutter.top = std::max(gutter.top, std::min(area_.top, gutter.bottom - lane_height()));
        Rect first = gutter.cut_top(lane_height() - 1);
        if (row.lanes.size() > placed.lanes) {
            canvas_.text_right(first, colors::dim_text, "+" + format_count(row.lanes.size() - placed.lanes), px(4));
        }
        if (row.key.kind == RowKind::gpu) {
            draw_header(placed);
            return canvas_.text(first, colors::gpu, "GPU");
        }
        const bool is_thread = row.key.kind == RowKind::thread;
        canvas_.text(first,
                     is_thread                       ? colors::text
                     : row.key.kind == RowKind::plot ? colors::plot
                                                     : colors::dim_text,
                     row.name);
        if (row.key.kind == RowKind::plot && placed.lanes > 1 && row.curve.min < row.curve.max) {
            const std::string least = format_in_unit(row.curve.min, row.unit);
            const std::string most = format_in_unit(row.curve.max, row.unit);
            canvas_.text(gutter, colors::dim_text, least == most ? most : least + " to " + most);
        }
    }

    void draw_body(const PlacedRow& placed) {
        const Row& row = *placed.row;
        wide_.clear();
        for (std::size_t depth = 0; depth < std::min(placed.lanes, row.lanes.size()); ++depth) {
            if (is_visible(placed.lane(depth))) draw_lane(row, row.lanes[depth], placed.lane(depth));
        }
        draw_suspensions(placed);
        for (const WideBar& wide : wide_) {
            draw_label(row, wide, placed.body);
        }
        draw_curve(row, placed.body.inset(0, 1));
        draw_messages(row.messages, placed.lane(0));
        draw_gaps(row.gaps, placed.body, row.key.kind == RowKind::gpu ? "zone" : "event");
    }

    void draw_gaps(const std::vector<Gap>& gaps, Rect body, std::string_view noun) const {
        body.top = std::max(body.top, area_.top);
        body.bottom = std::min(body.bottom, area_.bottom);
        for (const Gap& gap : gaps) {
            if (!axis_.range().overlaps({gap.start, gap.end})) continue;
            const Rect rect = axis_.place({gap.start, gap.end}, body);
            if (gap.paused) {
                draw_missing(rect, colors::accent, "Paused for " + format_time(gap.end - gap.start));
                continue;
            }
            if (rect.width() < px(8)) {
                canvas_.fill(rect.between(rect.left, std::max(rect.right, rect.left + px(2))), colors::problem);
                continue;
            }
            draw_missing(rect, colors::problem, format_count(gap.events, noun) + " lost");
            canvas_.outline(rect, colors::problem, 1);
        }
    }

    void draw_missing(const Rect& rect, ImU32 color, const std::string& text) const {
        canvas_.fill(rect, with_alpha(colors::panel, 215));
        canvas_.hatch(rect, with_alpha(color, 70));
        if (canvas_.width_of(text) + px(6) < rect.width()) canvas_.text_centred(rect, color, text);
    }

private:
    struct WideBar {
        const Bar* bar;
        Rect rect;
        ImU32 color;
    };

    void draw_header(const PlacedRow& placed) const {
        const Row& row = *placed.row;
        const float top = placed.rect.top + px(2);
        const std::vector<Rect> places = place_header(canvas_, row, {area_.left + px(4), top, area_.right, top});
        canvas_.fill({area_.left, placed.rect.top + 1, area_.right, places.back().bottom}, colors::header);
        canvas_.text(places[0], colors::gpu, row.name);
        for (std::size_t index = 1; index < places.size(); ++index) {
            const Rect& place = places[index];
            canvas_.text(place, colors::dim_text, row.facts[index - 1]);
            if (place.top != places[index - 1].top) continue;
            canvas_.fill(place.between(place.left - px(7), place.left - px(7) + 1).inset(0, px(3)), colors::frame);
        }
    }

    // A fiber's zones are veiled, and the row beneath says why.
    void draw_suspensions(const PlacedRow& placed) const {
        for (const TimeRange range : placed.row->suspended) {
            if (!range.overlaps(axis_.range())) continue;
            const Rect rect = placed.body.between(axis_.x(range.start), axis_.x(range.end));
            if (!is_beneath_a_track(placed.row->key.kind)) {
                canvas_.fill(rect, with_alpha(colors::panel, 165));
            } else if (rect.width() >= px(76)) {
                canvas_.text_centred(placed.lane(0).between(rect.left, rect.right), colors::dim_text, "suspended");
            }
        }
    }

    bool is_dimmed(const Row& row, const Bar& bar) const {
        if (highlight_.lock && row.key.kind == RowKind::locks) {
            return std::get<LockUse>(*row.activities[bar.activity]).lock != *highlight_.lock;
        }
        return highlight_.site != SiteId::none && bar.site != highlight_.site;
    }

    void draw_lane(const Row& row, const std::vector<Bar>& bars, const Rect& lane) {
        const TimeRange view = axis_.range();
        const float label_width = px(42);
        const float crowd_inset = px(2);
        const float idle_inset = std::floor(lane.height() / 2) - crowd_inset - px(1);
        const bool may_dim = highlight_.lock || highlight_.site != SiteId::none;
        RectBatch batch(canvas_);
        auto bar = std::ranges::partition_point(bars, [&](const Bar& early) { return early.end < view.start; });
        for (; bar != bars.end() && bar->start <= view.end; ++bar) {
            Rect rect = axis_.place(bar->range(), lane);
            const Time length = bar->end - bar->start;
            if (bar->count > 1 && bar->longest < length / 2) {
                // A crowd is as thick as it is busy, and thinner than a zone.
                const float idle = 1 - std::min(1.0F, static_cast<float>(bar->busy) / static_cast<float>(length));
                rect = rect.inset(0, crowd_inset + std::rint(idle * idle_inset));
            } else if (rect.width() > 2) {
                rect.right -= 1;  // the space between neighbours costs less than an outline would
            }
            ImU32 color = bar->state == ZoneState::whole ? bar->color : with_alpha(bar->color, 120);
            const bool dimmed = may_dim && is_dimmed(row, *bar);
            if (dimmed) color = with_alpha(color, 50);
            if (bar->is_hollow && bar->count == 1) {
                batch.fill({rect.left, rect.top, rect.right, rect.top + crowd_inset}, color);
                batch.fill({rect.left, rect.bottom - crowd_inset, rect.right, rect.bottom}, color);
                color = with_alpha(color, dimmed ? 20 : 100);
            }
            batch.fill(rect, color);
            if (rect.width() >= label_width && bar->count == 1) wide_.push_back({&*bar, rect, color});
        }
    }

    // Whether most of a label that starts at the left of `rect` lies on a veil.
    bool is_veiled(const Row& row, const Rect& rect) const {
        if (row.suspended.empty() || is_beneath_a_track(row.key.kind)) return false;
        const TimeRange label{axis_.time(rect.left), axis_.time(std::min(rect.right, rect.left + px(80)))};
        auto veil = std::ranges::partition_point(row.suspended, [&](TimeRange at) { return at.end <= label.start; });
        Time veiled = 0;
        for (; veil != row.suspended.end() && veil->start < label.end; ++veil) {
            veiled += veil->within(label).length();
        }
        return veiled > label.length() / 2;
    }

    void draw_label(const Row& row, const WideBar& wide, const Rect& body) const {
        const Bar& bar = *wide.bar;
        Rect rect = wide.rect.between(std::max(wide.rect.left, body.left) + px(4),
                                      std::min(wide.rect.right, body.right) - px(2));
        const ImU32 color = wide.color >> IM_COL32_A_SHIFT < 100 ? colors::dim_text
                            : is_veiled(row, rect)               ? colors::text
                                                                 : text_color_on(wide.color);
        std::string_view name = data_.labels[bar.label];
        std::string function;
        if (row.key.kind == RowKind::samples)
            name = function = fitted_function(canvas_, data_.labels[bar.label], rect.width());
        if (rect.width() < px(70)) return canvas_.text(rect, color, name);
        canvas_.text_left(rect, color, name, px(6));
        if (rect.width() < px(36)) return;
        const char* if_open = row.activities.empty() ? "running" : "not ended";
        const std::string length = bar.state == ZoneState::whole  ? format_time(bar.end - bar.start)
                                   : bar.state == ZoneState::open ? if_open
                                                                  : "cut off";
        if (canvas_.width_of(length) <= rect.width()) canvas_.text(rect, with_alpha(color, 185), length);
    }

    // A value holds until the next one.
    void draw_curve(const Row& row, const Rect& body) const {
        const PlotCurve& curve = row.curve;
        const std::pair<double, double> scale = scale_of(row);
        // In halves, since the difference of two doubles can overflow.
        const double span = scale.second / 2 - scale.first / 2;
        const auto y = [&](double value) {
            const double share = span > 0 ? (value / 2 - scale.first / 2) / span : 0.5;
            return body.bottom - 2 - static_cast<float>(static_cast<int>(share * (body.height() - 3)));
        };
        const auto step_of = [&](std::size_t index) {
            const Time until = index + 1 < curve.samples.size() ? curve.samples[index + 1].time : data_.history.end;
            return body.between(axis_.x(curve.samples[index].time), axis_.x(until));
        };
        {
            RectBatch batch(canvas_);
            for (std::size_t index = 0; index < curve.samples.size(); ++index) {
                const PlotSample& sample = curve.samples[index];
                const Rect step = step_of(index);
                if (step.right < body.left || step.left > body.right) continue;
                if (sample.min < sample.max) {
                    batch.fill({step.left - 1, y(sample.max), step.left + 1, y(sample.min) + 1}, colors::plot);
                }
                if (std::isfinite(sample.last)) {
                    const float top = y(sample.last);
                    batch.fill({step.left, top, step.right, body.bottom}, with_alpha(colors::plot, 44));
                    batch.fill({step.left, top, step.right, top + px(1)}, colors::plot);
                } else {
                    batch.fill(step.between(step.left, step.left + px(1)), colors::problem);
                }
            }
        }
        for (std::size_t index = 0; index < curve.samples.size(); ++index) {
            Rect step = step_of(index);
            step = step.between(std::max(step.left, body.left) + px(4), std::min(step.right, body.right));
            if (step.width() < px(56)) continue;
            const double value = curve.samples[index].last;
            // On the side of the line where there is room.
            const bool is_low = std::isfinite(value) && y(value) >= body.top + px(15);
            const std::string text = format_in_unit(value, row.unit);
            if (canvas_.width_of(text) > step.width()) continue;
            canvas_.text(is_low ? step.cut_top(px(15)) : step.cut_bottom(px(15)),
                         std::isfinite(value) ? colors::text : colors::problem, text);
        }
    }

    void draw_messages(const std::vector<MessageCluster>& clusters, const Rect& lane) const {
        for (std::size_t index = 0; index < clusters.size(); ++index) {
            const Message& message = clusters[index].gravest;
            if (!axis_.range().contains(message.time)) continue;
            const float x = axis_.x(message.time);
            const ImU32 color = severity_color(message.severity);
            canvas_.fill(lane.between(x, x + px(2)).inset(0, px(2)), color);
            const float next = index + 1 < clusters.size() ? axis_.x(clusters[index + 1].gravest.time) : lane.right;
            if (next - x < px(48)) continue;
            const std::uint32_t others = clusters[index].count - 1;
            canvas_.text(lane.between(x + px(6), next - px(4)), color,
                         others > 0 ? message.text + " (+" + format_count(others) + ")" : message.text);
        }
    }

    Canvas canvas_;
    const TrackData& data_;
    const TimeAxis& axis_;
    Rect area_;
    Highlight highlight_;
    std::vector<WideBar> wide_;
};

}  // namespace

void draw_tracks(const Canvas& canvas, const TrackData& data, std::span<const PlacedRow> rows, const TimeAxis& axis,
                 const Rect& area, Highlight highlight) {
    if (rows.empty()) {
        canvas.small().text_centred(
            area, colors::dim_text,
            data.rows.empty() ? "No zones yet: put VISOR_ZONE(\"name\") in a scope" : "No track is shown");
        return;
    }
    Painter painter(canvas, data, axis, area, highlight);
    const Clip whole(canvas, area);
    for (const PlacedRow& row : rows) {
        if (painter.is_visible(row.rect)) painter.draw_name(row);
    }
    const Rect bodies = area.between(rows.front().body.left, area.right);
    const Clip right_of_names(canvas, bodies);
    for (const PlacedRow& row : rows) {
        if (painter.is_visible(row.body)) painter.draw_body(row);
    }
    draw_gpu_schedule(canvas.small(), axis, rows, data.gpu_schedule);
    painter.draw_gaps(data.gaps, bodies, "event");
    for (const TimeRange evicted : data.evicted) {
        if (!axis.range().overlaps(evicted)) continue;
        painter.draw_missing(axis.place(evicted, bodies), colors::dim_text, "Evicted: raise VISOR_HISTORY_MB");
    }
}

void draw_range_edges(const Canvas& canvas, const TimeAxis& axis, const Rect& area, TimeRange range, ImU32 color) {
    for (const Time time : {range.start, range.end}) {
        if (axis.range().contains(time)) canvas.fill(area.between(axis.x(time) - 1, axis.x(time)), color);
    }
}

}  // namespace visor
