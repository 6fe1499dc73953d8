#include "overlay/views/run_tabs.hpp"

#include <fmt/format.h>

#include "overlay/views/plain_table.hpp"
#include "overlay/views/track_layout.hpp"
#include "worker/queries/records.hpp"
#include "worker/wording/explanation.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

const char* name_of(const Incident& incident) {
    return incident.kind == Incident::Kind::crash ? "Crash" : "Stall";
}

void show_bookmarks(const std::vector<Bookmark>& bookmarks, Inspection& inspection) {
    if (bookmarks.empty()) {
        return put_wrapped_text(
            "No bookmarks. Set one with its hotkey while you play (F1 lists it), or with VISOR_BOOKMARK(\"text\").",
            colors::dim_text);
    }
    const PlainColumn columns[] = {{"When", 76}, {"Bookmark"}, {"Detail", 50}};
    if (!begin_plain_table("bookmarks", columns)) return;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(bookmarks.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const Bookmark& bookmark = bookmarks[index];
            const bool is_selected = inspection.scope.range && inspection.scope.range->contains(bookmark.time);
            if (begin_plain_row(index, is_selected)) go_to_bookmark(bookmark, inspection);
            put_text_right(format_moment(bookmark.time, millisecond), colors::dim_text);
            if (ImGui::TableNextColumn()) put_fitted_text(shown(bookmark.text, 1000));
            const bool is_known = inspection.snapshot->knows(range_of(bookmark));
            if (!ImGui::TableNextColumn()) continue;
            put_text_right(is_known ? "kept" : "evicted", is_known ? colors::accent : colors::dim_text);
        }
    }
    ImGui::EndTable();
}

void put_budget(const BudgetState& state) {
    const auto color = [&](Time spent) { return spent > state.limit ? colors::over_budget_text : colors::text; };
    put_fitted_text(shown(state.name));
    if (ImGui::TableNextColumn()) put_text_right(format_time(state.limit), colors::dim_text);
    if (state.worst == 0) return;
    if (ImGui::TableNextColumn()) put_text_right(format_time(state.mean), color(state.mean));
    if (ImGui::TableNextColumn()) put_text_right(format_time(state.worst), color(state.worst));
    if (ImGui::TableNextColumn()) put_text_right(format_count(state.frames_over), color(state.worst));
    if (ImGui::TableNextColumn()) put_text_right(format_count(state.worst_frame.number), colors::dim_text);
}

void put_state(const Snapshot& snapshot, const ThreadState& state, bool is_at_fault) {
    put_fitted_text(track_name(snapshot.track(state.track)), is_at_fault ? colors::problem : colors::text);
    if (ImGui::TableNextColumn()) put_wrapped_text(zone_path(snapshot, state));
    if (!ImGui::TableNextColumn()) return;
    for (const std::string& remark : state_remarks(snapshot, state)) {
        put_wrapped_text(remark);
    }
}

}  // namespace

void draw_landmarks(const Canvas& canvas, const TimeAxis& axis, const Rect& area, const Landmarks& landmarks) {
    const auto draw = [&](float x, float room_until, ImU32 color, std::string_view name) {
        // Faint over the tracks, where it could hide a digit.
        Rect line = area.between(x, x + 1);
        canvas.fill(line.cut_bottom(lane_height()), color);
        canvas.fill(line, with_alpha(color, 100));
        const float right = std::min(x + canvas.width_of(name) + px(9), room_until);
        if (right - x < px(30)) return;
        const Rect label = area.between(x + 1, right).cut_bottom(lane_height());
        canvas.fill(label, colors::popup);
        canvas.text(label.inset(px(4), 0), color, name);
    };
    const std::vector<Bookmark>& marks = landmarks.bookmarks;
    auto mark = std::ranges::lower_bound(marks, axis.range().start, {}, &Bookmark::time);
    while (mark != marks.end() && mark->time <= axis.range().end) {
        const float x = axis.x(mark->time);
        // One stands for all within a few pixels.
        const auto next = std::ranges::upper_bound(mark + 1, marks.end(), axis.time(x + px(4)), {}, &Bookmark::time);
        draw(x, std::min(area.right, next == marks.end() ? area.right : axis.x(next->time)), colors::plot,
             shown(mark->text));
        mark = next;
    }
    for (const Incident& incident : landmarks.incidents) {
        if (axis.range().contains(incident.end))
            draw(axis.x(incident.end), area.right, colors::problem, name_of(incident));
    }
}

void go_to_bookmark(const Bookmark& bookmark, Inspection& inspection) {
    inspection.look_at(shifted(inspection.view, bookmark.time - inspection.middle()));
    inspection.jump = {FrameJump::To::around, bookmark.time};
}

RunTabs::Budgets RunTabs::load_budgets(const RangeQuestion& question, const QueryContext& context) {
    const Snapshot& snapshot = *question.snapshot;
    std::vector<Frame> frames = frames_in(snapshot, leading_frame_set(snapshot), question.range);
    std::erase_if(frames, [&](const Frame& frame) { return !question.range.contains(range_of(frame)); });
    return {budget_states(snapshot, frames, context.stop), frames.size()};
}

std::vector<ThreadState> RunTabs::load_states(const StatesQuestion& question, const QueryContext& /*context*/) {
    return states_at_incident(*question.snapshot, question.time, question.at_fault);
}

void RunTabs::go_to_hitch(std::size_t index, Inspection& inspection) {
    hitches_.go_to(*landmarks_, index, inspection);
    inspection.workspace.layout.tab = "Hitches";
}

void RunTabs::step_to_hitch(bool later, Inspection& inspection) {
    hitches_.step(*landmarks_, later, inspection);
    inspection.workspace.layout.tab = "Hitches";
}

void RunTabs::go_to_incident(std::size_t index, Inspection& inspection) {
    const Incident& incident = landmarks_->incidents[index];
    constexpr Time lead = 50 * millisecond;
    const Time start = std::min(incident.start, incident.end) - lead;
    // With room for its label.
    inspection.look_at(framed({start, incident.end + (incident.end - start) / 12}));
    inspection.scope = {};
    incident_ = index;
    inspection.workspace.layout.tab = name_of(landmarks_->incidents.back());
}

void RunTabs::show_incident(Inspection& inspection) {
    const Snapshot& snapshot = *inspection.snapshot;
    const std::vector<Incident>& incidents = landmarks_->incidents;
    incident_ = std::min(incident_, incidents.size() - 1);
    const Incident& incident = incidents[incident_];
    if (ImGui::Button("Go to it")) go_to_incident(incident_, inspection);
    if (incidents.size() > 1) {
        ImGui::SameLine();
        if (ImGui::Button(fmt::format("{} of {}###next", incident_ + 1, incidents.size()).c_str())) {
            go_to_incident((incident_ + 1) % incidents.size(), inspection);
        }
    }
    ImGui::SameLine();
    put_wrapped_text("At " + format_moment(incident.end, millisecond) + ": " + incident_line(snapshot, incident),
                     colors::problem);
    if (incident.stack == StackId::none) return show_states(inspection, incident);
    put_side_by_side(
        0.62F, [&] { show_states(inspection, incident); },
        [&] {
            if (ImGui::BeginChild("stack")) stack_.put(inspection.snapshot, incident.stack);
            ImGui::EndChild();
        });
}

void RunTabs::show_states(Inspection& inspection, const Incident& incident) {
    const Snapshot& snapshot = *inspection.snapshot;
    if (!snapshot.knows({incident.end, incident.end}))
        return put_wrapped_text("What the threads were in is evicted.", colors::dim_text);

    const StatesQuestion question{inspection.snapshot, incident.end, incident.track};
    states_.receive();
    states_.ask(question);
    const std::vector<ThreadState>* states = states_.answer_to(question);
    const PlainColumn columns[] = {{"Thread"}, {"Was in"}, {"Locks and jobs"}};
    if (!states || !begin_plain_table("states", columns)) return;
    for (const ThreadState& state : *states) {
        if (begin_plain_row(static_cast<int>(raw(state.track)), false)) {
            go_to_incident(incident_, inspection);
            inspection.revealed = RowKey{RowKind::thread, raw(state.track)};
        }
        put_state(snapshot, state, state.track == incident.track);
    }
    ImGui::EndTable();
}

void RunTabs::show_budgets(Inspection& inspection, ScopeLine& scope) {
    const RangeQuestion question{inspection.snapshot, inspection.scope.range.value_or(inspection.snapshot->range)};
    budgets_.receive();
    budgets_.ask(question);
    const Budgets* budgets = budgets_.answer_to(question);
    if (budgets && budgets->states.empty()) {
        return put_wrapped_text("No budgets. VISOR_ZONE_BUDGET(\"name\", ms) limits what a zone may take in a frame.",
                                colors::dim_text);
    }
    scope.show(inspection);
    if (!budgets) return;
    if (budgets->frames == 0)
        return put_wrapped_text("No whole frame with its detail lies in this range.", colors::dim_text);
    ImGui::SameLine();
    put_text(format_count(budgets->frames, "frame"), colors::dim_text);

    const PlainColumn columns[] = {{"Zone"},      {"Budget", 62},      {"Mean", 62},
                                   {"Worst", 62}, {"Frames over", 88}, {"Worst frame", 88}};
    if (!begin_plain_table("budgets", columns)) return;
    int index = 0;
    for (const BudgetState& state : budgets->states) {
        if (begin_plain_row(index++, false) && state.worst > 0) {
            inspection.jump = {FrameJump::To::at, state.worst_frame.start};
        }
        put_budget(state);
    }
    ImGui::EndTable();
}

void RunTabs::add_tabs(std::vector<Tab>& tabs, Inspection& inspection, ScopeLine& scope) {
    const Landmarks& landmarks = *landmarks_;
    hitches_.follow(landmarks, inspection);
    Tab hitches{"Hitches", [&] { hitches_.show(*landmarks_, inspection); }, landmarks.hitches.size()};
    hitches.starts_group = true;
    if (!inspection.zone) hitches.least_width = FLT_MAX;
    tabs.push_back(std::move(hitches));
    if (!landmarks.incidents.empty()) {
        tabs.push_back({name_of(landmarks.incidents.back()), [&] { show_incident(inspection); }});
    }
    tabs.push_back({"Budgets", [&] { show_budgets(inspection, scope); }});
    tabs.push_back(
        {"Bookmarks", [&] { show_bookmarks(landmarks_->bookmarks, inspection); }, landmarks.bookmarks.size()});
}

}  // namespace visor
