#include "overlay/views/timeline.hpp"

#include <cmath>

#include "overlay/views/activity_details.hpp"
#include "overlay/views/selection_marks.hpp"
#include "overlay/views/track_drawing.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr double zoom_per_notch = 0.7;

ZonePlace place_of(const TrackHit& hit) {
    return {hit.row->key, hit.depth, hit.bar->start + (hit.bar->end - hit.bar->start) / 2, hit.activity()};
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

void put_activity_crowd(const Snapshot& snapshot, const TrackHit& hit) {
    const RowKind kind = hit.row->key.kind;
    const char* noun = kind == RowKind::locks    ? "lock use"
                       : kind == RowKind::jobs   ? "job"
                       : kind == RowKind::fibers ? "fiber run"
                       : kind == RowKind::spans  ? "span"
                                                 : "section";
    put_text(format_count(hit.bar->count, noun) + " in " + format_time(hit.bar->end - hit.bar->start));
    put_swatch(hit.bar->color);
    put_text(describe_chief(snapshot, *hit.activity()));
    put_text("Click to zoom in", colors::dim_text);
}

void put_row_name(const Row& row) {
    put_text(row.name);
    if (row.key.kind == RowKind::locks) {
        put_text(
            "Orange is a wait, blue a contended hold and grey any other. Hollow is shared. "
            "Uses that met no contention show once few enough are in view.",
            colors::dim_text);
    }
    put_text("Click to fold or unfold", colors::dim_text);
}

void draw_flow_arrows(const Canvas& canvas, const TimeAxis& axis, const Rect& area, std::span<const PlacedRow> rows,
                      const TrackData& data, std::initializer_list<ActivityPtr> chosen) {
    for (const Flow& flow : data.arrows) {
        draw_flow_arrow(canvas, axis, area, rows, flow, false);
    }
    for (const ActivityPtr& activity : chosen) {
        if (const Flow* flow = std::get_if<Flow>(activity.get()))
            draw_flow_arrow(canvas, axis, area, rows, *flow, true);
    }
}

void put_gap(const Gap& gap, RowKind kind) {
    const bool is_gpu = kind == RowKind::gpu;
    put_text(format_count(gap.events, is_gpu ? "zone" : "event") + " lost in " + format_time(gap.end - gap.start),
             colors::problem);
    put_text(is_gpu ? "The GPU timer was out of queries, or their results could not be trusted."
                    : "The game made events faster than Visor took them in, or nested zones too deeply.",
             colors::dim_text);
}

void put_sample(const Row& plot, const PlotSample& sample) {
    put_text(plot.name + ": " + format_in_unit(sample.last, plot.unit));
    put_text("since " + format_moment(sample.time), colors::dim_text);
    if (sample.count == 1) return;
    put_text("The last of " + format_count(sample.count, "point") + " from " + format_in_unit(sample.min, plot.unit) +
                 " to " + format_in_unit(sample.max, plot.unit),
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

Timeline::Timeline(QueryThread& thread)
    : tracks_(thread, load),
      thorough_(thread, load, Overtaken::cancelled),
      hovered_(thread),
      layout_(UINT64_MAX, true) {}

TrackData Timeline::load(const Question& question, const QueryContext& context) {
    return load_tracks(*question.snapshot, question.range, question.resolution, context, question.effort);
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

// Until an answer comes, the one before is drawn to the new scale.
const TrackData* Timeline::ask_for_tracks(const SnapshotPtr& snapshot, const TimeAxis& axis) {
    for (Query<Question, TrackData>* query : {&tracks_, &thorough_}) {
        if (query->receive()) noted_view_.reset();
    }
    Question question{snapshot, axis.padded_range(), axis.resolution()};
    tracks_.ask(question);
    const TrackData* quick = tracks_.answer();
    is_current_ = tracks_.answer_to(question) != nullptr;
    if (!quick || !quick->is_partial) return quick;
    question.effort = Effort::thorough;
    thorough_.ask(question);
    const TrackData* thorough = thorough_.answer_to(question);
    is_current_ = thorough != nullptr;
    return thorough ? thorough : quick;
}

void Timeline::reveal(const Canvas& canvas, const TrackData& data, const Rect& area, RowKey key) {
    for (const PlacedRow& row : layout_.place(canvas, data, area)) {
        const bool is_its_track = is_beneath_a_track(key.kind) && row.row->key == RowKey{RowKind::thread, key.id};
        if (row.row->key != key && !is_its_track) continue;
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
    if (const Section* section = std::get_if<Section>(hit.activity().get())) {
        inspection.scope = Scope::of(*section);
    } else if (hit.row->key.kind != RowKind::frames) {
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
            if (hit.row->key.kind == RowKind::sections) put_text("Click to limit the tables to it", colors::dim_text);
        } else if (hit.activity() && !is_zone) {
            put_activity_crowd(*inspection.snapshot, hit);
        } else {
            put_crowd(*hit.bar, data.labels[hit.bar->label], is_frame ? "frame" : "zone");
        }
    } else if (hit.gap) {
        put_gap(*hit.gap, hit.row->key.kind);
    } else if (hit.sample) {
        put_sample(*hit.row, *hit.sample);
    } else if (hit.message) {
        put_message(*inspection.snapshot, *hit.message);
    } else {
        put_row_name(*hit.row);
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

    const TimeAxis axis(inspection.view, ruler);
    const TrackData* data = ask_for_tracks(inspection.snapshot, axis);

    const Canvas canvas(*ImGui::GetWindowDrawList());
    const Scope& scope = inspection.scope;
    const Time anchor = scope.frame != 0 && scope.range ? scope.range->start : 0;
    const Time origin = draw_ruler(canvas.small(), axis, ruler, area.bottom, anchor);
    if (origin != 0) canvas.small().text(corner.inset(px(4), 0), colors::dim_text, format_moment(origin));
    if (!data) return;
    if (std::exchange(noted_view_, inspection.view) != inspection.view) layout_.note(*data, inspection.view);
    if (inspection.revealed && is_current_) {
        // The tracks move now anyway, so the empty ones can go.
        layout_.forget_rows_beneath_tracks();
        layout_.note(*data, inspection.view);
        reveal(canvas, *data, area, *inspection.revealed);
        inspection.revealed.reset();
    }

    const std::vector<PlacedRow> rows = place_rows(canvas, *data, area);
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    const bool points = hovered && area.contains(mouse) && gesture_ != Gesture::pan && gesture_ != Gesture::select;
    const TrackHit hit = points ? hit_test(rows, axis, mouse) : TrackHit();
    const ActivityPtr pointed_at = hit.activity();
    Highlight highlight{inspection.highlighted};
    if (const LockUse* use = std::get_if<LockUse>(pointed_at.get())) highlight.lock = use->lock;

    const Rect bodies = area.between(ruler.left, ruler.right);
    const bool is_dragged_range = scope.frame == 0 && scope.section.empty();
    if (scope.range && !is_dragged_range) {
        draw_range_edges(canvas, axis, bodies, *scope.range, scope.frame != 0 ? colors::frame_edge : colors::accent);
    }
    draw_tracks(canvas, *data, rows, axis, area, highlight);
    draw_flow_arrows(canvas, axis, bodies, rows, *data,
                     {pointed_at, inspection.zone ? inspection.zone->activity : nullptr});
    if (!rows.empty()) draw_scroll_position(canvas, area, rows.front().rect.top, rows.back().rect.bottom);
    if (scope.range && is_dragged_range) draw_selected_range(canvas, axis, ruler, area.bottom, *scope.range);
    if (selected && inspection.zone) draw_selected_zone(canvas, axis, bodies, rows, *inspection.zone, *selected);
    if (data->is_partial) {
        Rect note = area.cut_bottom(lane_height()).cut_right(px(210));
        canvas.fill(note, colors::popup);
        canvas.small().text_centred(note, colors::dim_text, "Reading locks, jobs and spans…");
    }

    if (points && clicked) click(hit, inspection);
    if (points) show_tooltip(hit, *data, inspection);
}

}  // namespace visor
