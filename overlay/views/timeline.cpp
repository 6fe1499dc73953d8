#include "overlay/views/timeline.hpp"

#include <cmath>

#include "overlay/views/selection_marks.hpp"
#include "overlay/views/track_drawing.hpp"
#include "overlay/views/track_tips.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr double zoom_per_notch = 0.7;

const FrameColumn& column_of(const TrackHit& hit) {
    return hit.row->frames[static_cast<std::size_t>(hit.bar - hit.row->lanes[0].data())];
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

void draw_scroll_position(const Canvas& canvas, Rect area, float top, float bottom) {
    if (bottom - top <= area.height()) return;
    const float share = area.height() / (bottom - top);
    const float start = area.top + (area.top - top) * share;
    canvas.fill({area.right + px(2), start, area.right + px(5), start + std::max(px(6), area.height() * share)},
                colors::dim_text);
}

void draw_status(const Canvas& canvas, Rect area, std::string_view text) {
    if (text.empty()) return;
    const Rect note = area.cut_bottom(lane_height()).cut_right(canvas.width_of(text) + px(20));
    canvas.fill(note, colors::popup);
    canvas.text_centred(note, colors::text, text);
}

}  // namespace

Timeline::Timeline(QueryThread& thread)
    : tracks_(thread, load),
      thorough_(thread, load, Overtaken::cancelled),
      hovered_(thread),
      keys_(thread),
      layout_(UINT64_MAX, true) {}

TrackData Timeline::load(const Question& question, const QueryContext& context) {
    return load_tracks(*question.snapshot, question.range, question.resolution, context, question.effort);
}

Timeline::Gesture Timeline::follow_buttons(const Rect& ruler, Inspection& inspection) {
    const ImGuiIO& io = ImGui::GetIO();
    const TimeAxis axis(inspection.view, ruler);
    if (ImGui::IsItemActivated()) {
        gesture_ = Gesture::click;
        grabbed_ = axis.time(io.MousePos.x);
        selects_ = io.MouseDown[ImGuiMouseButton_Right] || io.KeyShift || ruler.contains(io.MousePos);
        is_double_ = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }
    if (!ImGui::IsItemActive() || !ImGui::IsMousePosValid()) {
        return std::exchange(gesture_, Gesture::none);
    }
    const bool drags = ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(4)) ||
                       ImGui::IsMouseDragging(ImGuiMouseButton_Right, px(4)) ||
                       ImGui::IsMouseDragging(ImGuiMouseButton_Middle, px(4));
    if (gesture_ == Gesture::click && drags) {
        const bool holds_name = held_row_ && io.MouseDown[ImGuiMouseButton_Left];
        gesture_ = selects_ ? Gesture::select : holds_name ? Gesture::reorder : Gesture::pan;
    }

    const Time pointed = axis.time(io.MousePos.x);
    if (gesture_ == Gesture::select) {
        inspection.scope = {TimeRange{std::min(grabbed_, pointed), std::max(grabbed_, pointed)}};
    } else if (gesture_ == Gesture::pan) {
        inspection.look_at(shifted(inspection.view, grabbed_ - pointed));
        scroll_ -= io.MouseDelta.y;
    }
    return Gesture::none;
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
    const bool has_thorough = thorough_.receive();
    if (tracks_.receive() || has_thorough) {
        noted_view_.reset();
        arranged_ = nullptr;
    }
    Question question{snapshot, axis.padded_range(), axis.resolution()};
    // Whatever its snapshot, since a running game's is out of date by the time that it is answered.
    const auto is_for_view = [&](const TrackData* data) {
        return data && data->resolution == question.resolution && data->range.contains(axis.range());
    };
    tracks_.ask(question);
    const TrackData* quick = tracks_.answer();
    is_current_ = is_for_view(quick);
    if (!quick || !quick->is_partial) return quick;
    question.effort = Effort::thorough;
    const Question view{nullptr, question.range, question.resolution};
    if (has_thorough) awaits_thorough_ = false;
    if (std::exchange(thorough_question_, view) != view || (!awaits_thorough_ && !thorough_.answer_to(question))) {
        thorough_.ask(question);
        awaits_thorough_ = true;
    }
    is_current_ = is_for_view(thorough_.answer());
    return is_current_ ? thorough_.answer() : quick;
}

void Timeline::reveal(const Canvas& canvas, const Rect& area, RowKey key, std::optional<std::uint32_t> depth) {
    const auto scroll_to = [&](const Rect& rect) {
        scroll_ = std::min(std::max(scroll_, rect.bottom - area.bottom), rect.top - area.top);
    };
    order_.visit(key);
    if (depth > 0U || track_of(key) != key) layout_.unfold(track_of(key));
    for (const PlacedRow& row : layout_.place(canvas, order_.shown(), area)) {
        if (row.row->key != key && row.row->key != track_of(key)) continue;
        if (!depth || row.rect.height() <= area.height()) {
            scroll_to(row.rect);
        } else {
            scroll_to(row.lane(*depth));
        }
    }
}

void Timeline::arrange(const Canvas& canvas, const TrackData& data, const Rect& area, Inspection& inspection) {
    order_.update(data, std::exchange(arranged_, &data) != &data, inspection.workspace.layout);
    if (std::exchange(noted_view_, inspection.view) != inspection.view) layout_.note(data, inspection.view);
    if (!is_current_) return;
    if (inspection.revealed) {
        // The tracks move now anyway, so the empty ones can go.
        layout_.forget_rows_beneath_tracks();
        layout_.note(data, inspection.view);
        reveal(canvas, area, *inspection.revealed);
        inspection.revealed.reset();
    }
    if (std::exchange(revealed_zone_, inspection.zone) != inspection.zone && inspection.zone) {
        reveal(canvas, area, inspection.zone->row, inspection.zone->depth);
    }
}

std::vector<PlacedRow> Timeline::place_rows(const Canvas& canvas, const Rect& area) {
    std::vector<PlacedRow> rows = layout_.place(canvas, order_.shown(), area);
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
    if (const Section* section = std::get_if<Section>(hit.activity().get());
        section || has_plain_bars(hit.row->key.kind)) {
        inspection.scope = section ? Scope::of(*section) : Scope{hit.bar->range()};
    } else if (hit.row->key.kind != RowKind::frames) {
        inspection.zone = revealed_zone_ = place_of(hit);
    } else if (SiteId{hit.row->key.id} == leading_frame_set(*inspection.snapshot)) {
        inspection.scope = Scope::of(column_of(hit).slowest);
    } else {
        inspection.scope = {hit.bar->range()};
    }
}

void Timeline::drag_row(const Canvas& canvas, std::span<const PlacedRow> rows, const Rect& area, bool drops,
                        Layout& layout) {
    if (!held_row_ || rows.empty() || !ImGui::IsMousePosValid()) return;
    const ImGuiIO& io = ImGui::GetIO();
    const RowKey moved = track_of(*held_row_);
    const float y = std::clamp(io.MousePos.y, area.top, area.bottom);
    // Past an edge it scrolls, the faster the further.
    scroll_ += (io.MousePos.y - y) * std::min(io.DeltaTime, 0.05F) * 20;
    const auto before = std::ranges::find_if(rows, [&](const PlacedRow& at) {
        return !is_beneath_a_track(at.row->key.kind) && y < (at.rect.top + at.rect.bottom) / 2;
    });
    if (drops) return order_.move(moved, before == rows.end() ? std::nullopt : std::optional(before->row->key), layout);
    const Clip clip(canvas, area);
    for (const PlacedRow& row : rows) {
        if (track_of(row.row->key) == moved) canvas.fill(row.rect, with_alpha(colors::accent, 50));
    }
    const float line = before == rows.end() ? rows.back().rect.bottom : before->rect.top;
    canvas.fill({area.left, line - px(1), area.right, line + px(2)}, colors::accent);
}

// They take their room off the ruler's right end.
void Timeline::show_buttons(Rect& ruler, Inspection& inspection, const ZoneDetails* selected) {
    const auto button = [&](const std::string& label, const char* id, ImU32 color, const char* tip) {
        const Canvas canvas = Canvas(*ImGui::GetWindowDrawList()).small();
        const Rect place = ruler.cut_right(canvas.width_of(label) + px(18)).inset(px(2), 1);
        ImGui::SetCursorScreenPos(place.min());
        const bool pressed = ImGui::Button(id, place.max() - place.min());
        ImGui::SetItemTooltip("%s", tip);
        canvas.text_centred(place, color, label);
        return pressed;
    };
    const std::size_t hidden = order_.hidden_count();
    if (button(hidden == 0 ? "Tracks" : format_count(hidden, "hidden track"), "##tracks",
               hidden == 0 ? colors::text : colors::warning, "Choose which tracks are shown")) {
        ImGui::OpenPopup("tracks");
    }
    if (button("Annotate", "##annotate", colors::text, "Write a note on the selected range, zone or frame (M)")) {
        notes_.annotate(inspection, selected);
    }
}

void Timeline::show_menus(const Rect& ruler, Layout& layout) {
    if (ImGui::IsPopupOpen("tracks")) ImGui::SetNextWindowPos(ruler.max(), ImGuiCond_Always, {1, 0});
    if (begin_popup("tracks")) {
        order_.put_list(layout);
        ImGui::EndPopup();
    }
    if (held_row_ && begin_popup("track")) {
        order_.put_menu(*held_row_, layout);
        ImGui::EndPopup();
    }
}

void Timeline::show(const Rect& rect, Inspection& inspection, const ZoneDetails* selected) {
    const std::optional<ZonePlace> zone_before = inspection.zone;
    Rect area = rect;
    Rect ruler = area.cut_top(px(20));
    const Rect corner = ruler.cut_left(gutter_width(rect.width()));
    notes_.follow_keys(inspection, selected);
    const Rect note_strip = notes_.take_room(area, inspection.workspace.notes);
    Rect ticks = ruler;
    show_buttons(ticks, inspection, selected);
    ImGui::SetCursorScreenPos(rect.min());
    ImGui::InvisibleButton(
        "timeline", rect.max() - rect.min(),
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    const bool hovered = ImGui::IsItemHovered();
    const bool is_pressed = ImGui::IsItemActivated();
    const Gesture ended = follow_buttons(ruler, inspection);
    if (hovered) follow_wheel(ruler, inspection);

    const TimeAxis axis(inspection.view, ruler);
    const TrackData* data = ask_for_tracks(inspection.snapshot, axis);

    const Canvas canvas(*ImGui::GetWindowDrawList());
    const Scope& scope = inspection.scope;
    const Time anchor = scope.frame != 0 && scope.range ? scope.range->start : 0;
    const Time origin = draw_ruler(canvas.small(), axis, ticks, area.bottom, anchor);
    if (origin != 0) canvas.small().text(corner.inset(px(4), 0), colors::dim_text, format_moment(origin));
    if (!data) return;
    arrange(canvas, *data, area, inspection);

    const std::vector<PlacedRow> rows = place_rows(canvas, area);
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    const bool points = hovered && area.contains(mouse) && (gesture_ == Gesture::none || gesture_ == Gesture::click);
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
    if (scope.range && is_dragged_range) draw_selected_range(canvas, axis, ticks, area.bottom, *scope.range);
    if (selected && inspection.zone) draw_selected_zone(canvas, axis, bodies, rows, *inspection.zone, *selected);
    for (const PlacedRow& row : rows) {
        if (!order_.is_visited(*row.row)) continue;
        const Clip clip(canvas, area);
        canvas.hatch(row.rect.between(area.left, bodies.left), with_alpha(colors::warning, 70));
    }
    notes_.show(note_strip, axis, area.bottom, inspection);
    draw_status(canvas.small(), area,
                keys_.status().empty() && data->is_partial ? "Reading locks, jobs and spans…" : keys_.status());

    Layout& layout = inspection.workspace.layout;
    if (is_pressed) held_row_ = hit.on_name ? std::optional(hit.row->key) : std::nullopt;
    if (gesture_ == Gesture::reorder || ended == Gesture::reorder) {
        drag_row(canvas, rows, area, ended == Gesture::reorder, layout);
    }
    if (points && ended == Gesture::click && ImGui::IsMouseReleased(ImGuiMouseButton_Left)) click(hit, inspection);
    if (hit.row && ended == Gesture::click && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) {
        held_row_ = hit.row->key;
        ImGui::OpenPopup("track");
    }
    if (points) show_track_tip(hit, *data, inspection.snapshot, hovered_, hit.row && order_.is_visited(*hit.row));
    show_menus(ruler, layout);
    notes_.show_editor(ruler, axis, inspection);
    keys_.follow(inspection, inspection.zone == zone_before ? selected : nullptr, order_.shown());
}

}  // namespace visor
