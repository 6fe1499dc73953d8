#include "overlay/views/timeline.hpp"

#include <cmath>

#include "overlay/views/selection_marks.hpp"
#include "overlay/views/track_drawing.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr double zoom_per_notch = 0.7;

ZonePlace place_of(const TrackHit& hit) {
    return {hit.row->key, hit.depth, hit.bar->start + (hit.bar->end - hit.bar->start) / 2};
}

const FrameColumn& column_of(const TrackHit& hit) {
    return hit.row->frames[static_cast<std::size_t>(hit.bar - hit.row->lanes[0].data())];
}

void put_crowd(const Bar& bar, const std::string& label, std::string_view noun) {
    if (bar.count == 1) {
        put_swatch(bar.color);
        return put_text(label + ", " + format_time(bar.end - bar.start));
    }
    put_text(format_count(bar.count, noun) + " take " + format_time(bar.busy) + " of " +
             format_time(bar.end - bar.start));
    put_swatch(bar.color);
    put_text("Longest: " + label + ", " + format_time(bar.longest));
    put_text("Click to zoom in", colors::dim_text);
}

void put_gap(const Gap& gap, RowKind kind) {
    const bool is_gpu = kind == RowKind::gpu;
    put_text(format_count(gap.events, is_gpu ? "zone" : "event") + " lost in " + format_time(gap.end - gap.start),
             colors::problem);
    put_text(is_gpu ? "The GPU timer was out of queries, or their results could not be trusted."
                    : "The game made events faster than Visor took them in, or nested zones too deeply.",
             colors::dim_text);
}

void put_sample(const std::string& plot, const PlotSample& sample) {
    put_text(plot + ": " + format_value(sample.last));
    put_text("since " + format_moment(sample.time), colors::dim_text);
    if (sample.count == 1) return;
    put_text("The last of " + format_count(sample.count, "point") + " from " + format_value(sample.min) + " to " +
                 format_value(sample.max),
             colors::dim_text);
}

void put_message(const Snapshot& snapshot, const MessageCluster& cluster) {
    const Message& message = cluster.gravest;
    put_text(message.text, severity_color(message.severity));
    put_text(format_moment(message.time) + " on " + track_name(snapshot.track(message.track)), colors::dim_text);
    if (cluster.count > 1) put_text("The gravest of " + format_count(cluster.count, "message"), colors::dim_text);
}

void draw_scroll_position(const Canvas& canvas, Rect area, float top, float bottom) {
    if (bottom - top <= area.height()) return;
    const float share = area.height() / (bottom - top);
    const float start = area.top + (area.top - top) * share;
    canvas.fill({area.right + px(2), start, area.right + px(5), start + std::max(px(6), area.height() * share)},
                colors::dim_text);
}

}  // namespace

Timeline::Timeline(QueryThread& thread) : tracks_(thread, load), hovered_(thread), layout_(UINT64_MAX, true) {}

TrackData Timeline::load(const Question& question, const QueryContext& context) {
    return load_tracks(*question.snapshot, question.range, question.resolution, context);
}

bool Timeline::follow_buttons(const Rect& ruler, Inspection& inspection) {
    const ImGuiIO& io = ImGui::GetIO();
    const TimeAxis axis(inspection.view, ruler);
    if (ImGui::IsItemActivated()) {
        gesture_ = Gesture::click;
        grabbed_ = axis.time(io.MousePos.x);
        selects_ = io.MouseDown[ImGuiMouseButton_Right] || io.KeyShift || ruler.contains(io.MousePos);
        is_double_ = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }
    if (!ImGui::IsItemActive() || !ImGui::IsMousePosValid()) {
        return std::exchange(gesture_, Gesture::none) == Gesture::click && io.MouseReleased[ImGuiMouseButton_Left];
    }
    const bool drags = ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(4)) ||
                       ImGui::IsMouseDragging(ImGuiMouseButton_Right, px(4)) ||
                       ImGui::IsMouseDragging(ImGuiMouseButton_Middle, px(4));
    if (gesture_ == Gesture::click && drags) gesture_ = selects_ ? Gesture::select : Gesture::pan;

    const Time pointed = axis.time(io.MousePos.x);
    if (gesture_ == Gesture::select) {
        inspection.scope = {TimeRange{std::min(grabbed_, pointed), std::max(grabbed_, pointed)}};
    } else if (gesture_ == Gesture::pan) {
        inspection.look_at(shifted(inspection.view, grabbed_ - pointed));
        scroll_ -= io.MouseDelta.y;
    }
    return false;
}

void Timeline::follow_wheel(const Rect& ruler, Inspection& inspection) {
    const ImGuiIO& io = ImGui::GetIO();
    const TimeAxis axis(inspection.view, ruler);
    if (io.KeyShift || io.MousePos.x < ruler.left) {
        scroll_ -= io.MouseWheel * 3 * lane_height();
    } else if (io.MouseWheel != 0) {
        inspection.look_at(zoomed(inspection.view, std::pow(zoom_per_notch, io.MouseWheel), axis.time(io.MousePos.x)));
    }
    if (io.MouseWheelH != 0) inspection.look_at(shifted(inspection.view, axis.length_of(-io.MouseWheelH * px(60))));
}

void Timeline::reveal(const Canvas& canvas, const TrackData& data, const Rect& area, RowKey key) {
    for (const PlacedRow& row : layout_.place(canvas, data, area)) {
        if (row.row->key != key) continue;
        scroll_ = std::min(std::max(scroll_, row.rect.bottom - area.bottom), row.rect.top - area.top);
    }
}

std::vector<PlacedRow> Timeline::place_rows(const Canvas& canvas, const TrackData& data, const Rect& area) {
    std::vector<PlacedRow> rows = layout_.place(canvas, data, area);
    scroll_ = std::clamp(scroll_, 0.0F, rows.empty() ? 0 : std::max(0.0F, rows.back().rect.bottom - area.bottom));
    for (PlacedRow& row : rows) {
        for (float* edge : {&row.rect.top, &row.rect.bottom, &row.body.top, &row.body.bottom}) {
            *edge -= std::floor(scroll_);
        }
    }
    return rows;
}

void Timeline::click(const TrackHit& hit, Inspection& inspection) {
    if (hit.on_name) return layout_.toggle_collapsed(hit.row->key);
    if (!hit.bar) return inspection.zone.reset();
    if (hit.bar->count > 1 || is_double_) return inspection.look_at(framed(hit.bar->range()));
    if (hit.row->key.kind != RowKind::frames) {
        inspection.zone = place_of(hit);
    } else if (SiteId{hit.row->key.id} == leading_frame_set(*inspection.snapshot)) {
        inspection.scope = Scope::of(column_of(hit).slowest);
    } else {
        inspection.scope = {hit.bar->range()};
    }
}

void Timeline::show_tooltip(const TrackHit& hit, const TrackData& data, const Inspection& inspection) {
    if (!(hit.bar || hit.gap || hit.sample || hit.message || hit.on_name) || !ImGui::BeginTooltip()) return;
    const float width = std::min(px(520), ImGui::GetIO().DisplaySize.x - px(40));
    ImGui::PushTextWrapPos(width);
    if (hit.bar) {
        const bool is_frame = hit.row->key.kind == RowKind::frames;
        const bool is_zone = !is_frame && hit.bar->count == 1;
        if (const ZoneDetails* details = is_zone ? hovered_.find(inspection.snapshot, place_of(hit)) : nullptr) {
            put_zone_details(*details, width);
        } else {
            put_crowd(*hit.bar, data.labels[hit.bar->label], is_frame ? "frame" : "zone");
        }
    } else if (hit.gap) {
        put_gap(*hit.gap, hit.row->key.kind);
    } else if (hit.sample) {
        put_sample(hit.row->name, *hit.sample);
    } else if (hit.message) {
        put_message(*inspection.snapshot, *hit.message);
    } else {
        put_text(hit.row->name);
        put_text("Click to fold or unfold", colors::dim_text);
    }
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void Timeline::show(const Rect& rect, Inspection& inspection, const ZoneDetails* selected) {
    Rect area = rect;
    Rect ruler = area.cut_top(px(20));
    const Rect corner = ruler.cut_left(gutter_width(rect.width()));
    ImGui::SetCursorScreenPos(rect.min());
    ImGui::InvisibleButton(
        "timeline", rect.max() - rect.min(),
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    const bool hovered = ImGui::IsItemHovered();
    const bool clicked = follow_buttons(ruler, inspection);
    if (hovered) follow_wheel(ruler, inspection);

    // Until the answer comes, the one before is drawn to the new scale.
    const TimeAxis axis(inspection.view, ruler);
    if (tracks_.receive()) layout_.note(*tracks_.answer());
    const Question question{inspection.snapshot, axis.padded_range(), axis.resolution()};
    tracks_.ask(question);

    const Canvas canvas(*ImGui::GetWindowDrawList());
    const Scope& scope = inspection.scope;
    const Time anchor = scope.frame != 0 && scope.range ? scope.range->start : 0;
    const Time origin = draw_ruler(canvas.small(), axis, ruler, area.bottom, anchor);
    if (origin != 0) canvas.small().text(corner.inset(px(4), 0), colors::dim_text, format_moment(origin));
    const TrackData* data = tracks_.answer();
    if (!data) return;
    if (inspection.revealed && tracks_.answer_to(question)) {
        reveal(canvas, *data, area, *inspection.revealed);
        inspection.revealed.reset();
    }

    const std::vector<PlacedRow> rows = place_rows(canvas, *data, area);
    const Rect bodies = area.between(ruler.left, ruler.right);
    if (scope.frame != 0 && scope.range) draw_range_edges(canvas, axis, bodies, *scope.range, colors::frame_edge);
    draw_tracks(canvas, *data, rows, axis, area, inspection.highlighted);
    if (!rows.empty()) draw_scroll_position(canvas, area, rows.front().rect.top, rows.back().rect.bottom);
    if (scope.frame == 0 && scope.range) draw_selected_range(canvas, axis, ruler, area.bottom, *scope.range);
    if (selected && inspection.zone) draw_selected_zone(canvas, axis, bodies, rows, *inspection.zone, *selected);

    const ImVec2 mouse = ImGui::GetIO().MousePos;
    if (!hovered || !area.contains(mouse) || gesture_ == Gesture::pan || gesture_ == Gesture::select) return;
    const TrackHit hit = hit_test(rows, axis, mouse);
    if (clicked) click(hit, inspection);
    show_tooltip(hit, *data, inspection);
}

}  // namespace visor
