#include "overlay/views/inspector.hpp"

#include <chrono>
#include <cmath>

#include <imgui_internal.h>

#include "worker/queries/gaps.hpp"
#include "worker/queries/records.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

using namespace std::chrono_literals;

// The snapshot that a source has ready can lack the last second, and with it the hitch that the
// user has just seen. Asking for it makes a live source publish a newer one.
void wait_for_newer_snapshot(const QueryContext& context) {
    const SnapshotPtr before = context.source.latest();
    const auto deadline = std::chrono::steady_clock::now() + 500ms;
    while (context.source.latest() == before && !context.stop.stop_requested() &&
           std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(2ms);
    }
}

std::string with_key(const std::string& tip, const std::string& key) {
    return key.empty() ? tip : tip + " (" + key + ")";
}

void toggle(FramePick& pick) {
    pick = pick == FramePick::worst ? FramePick::latest : FramePick::worst;
}

// Not the S of a Ctrl+S whose Ctrl was let go first.
bool is_held(ImGuiKey key) {
    constexpr double rounding = 1e-3;
    const double since_modifiers = ImGui::GetTime() - ImGui::GetCurrentContext()->LastKeyModsChangeTime;
    return ImGui::IsKeyDown(key) && ImGui::GetKeyData(key)->DownDuration <= since_modifiers + rounding;
}

// -1, 0 or 1.
int held_axis(ImGuiKey negative, ImGuiKey positive) {
    return int{is_held(positive)} - int{is_held(negative)};
}

int pressed_axis(ImGuiKey negative, ImGuiKey positive) {
    return int{ImGui::IsKeyPressed(positive)} - int{ImGui::IsKeyPressed(negative)};
}

bool is_pressed(ImGuiKey key, ImGuiKey gamepad_button, bool repeats) {
    return ImGui::IsKeyPressed(key, repeats) || ImGui::IsKeyPressed(gamepad_button, repeats);
}

// From all of the history, it goes on to the whole run.
void zoom_out(Inspection& inspection) {
    const Snapshot& snapshot = *inspection.snapshot;
    const TimeRange before = inspection.view;
    inspection.look_at(framed(snapshot.range));
    if (inspection.view == before) inspection.look_at(framed(run_range(snapshot, leading_frame_set(snapshot))));
}

void draw_gamepad_hints(Rect rect) {
    constexpr Hint hints[] = {{"LB RB", "hitches"}, {"Left Right", "frames"}, {"Up Down", "zoom"},
                              {"A", "fit"},         {"X", "save selection"},  {"Y", "help"},
                              {"B", "back to game"}};
    draw_hints(Canvas(*ImGui::GetWindowDrawList()), rect, hints);
}

void follow_movement_keys(Inspection& inspection, const TimeAxis& axis, const Rect& timeline) {
    const ImGuiIO& io = ImGui::GetIO();
    // A tap within one short frame still moves, and a slow frame does not fling the view.
    const bool is_tap = pressed_axis(ImGuiKey_W, ImGuiKey_S) != 0 || pressed_axis(ImGuiKey_A, ImGuiKey_D) != 0 ||
                        pressed_axis(ImGuiKey_GamepadDpadUp, ImGuiKey_GamepadDpadDown) != 0;
    const double seconds = std::clamp<double>(io.DeltaTime, is_tap ? 0.016 : 0, 0.1);
    const int zoom = held_axis(ImGuiKey_W, ImGuiKey_S) + held_axis(ImGuiKey_GamepadDpadUp, ImGuiKey_GamepadDpadDown);
    if (zoom != 0) {
        const Time pivot = timeline.contains(io.MousePos) ? axis.time(io.MousePos.x) : inspection.middle();
        inspection.look_at(zoomed(inspection.view, std::exp(3 * seconds * zoom), pivot));
    }
    if (const int pan = held_axis(ImGuiKey_A, ImGuiKey_D); pan != 0) {
        const double by = std::ceil(static_cast<double>(inspection.view.length()) * seconds);
        inspection.look_at(shifted(inspection.view, pan * static_cast<Time>(by)));
    }
    using To = FrameJump::To;
    if (is_pressed(ImGuiKey_LeftArrow, ImGuiKey_GamepadDpadLeft, true)) {
        inspection.go_to(io.KeyShift ? To::previous_late : To::previous);
    }
    if (is_pressed(ImGuiKey_RightArrow, ImGuiKey_GamepadDpadRight, true)) {
        inspection.go_to(io.KeyShift ? To::next_late : To::next);
    }
    if (ImGui::IsKeyPressed(ImGuiKey_Home, false)) zoom_out(inspection);
}

// Returns false if there was nothing to clear.
bool clear_selection(Inspection& inspection) {
    const bool has_range = inspection.scope.range && inspection.scope.frame == 0;
    if (!inspection.zone && inspection.highlighted == SiteId::none && !has_range) return false;
    inspection.zone.reset();
    inspection.highlighted = SiteId::none;
    if (has_range) inspection.scope = {};
    return true;
}

std::optional<std::size_t> worst_known_hitch(const Snapshot& snapshot, const Landmarks& landmarks) {
    const std::vector<std::size_t>& order = landmarks.hitches_by_length;
    const auto worst = std::find_if(order.rbegin(), order.rend(), [&](std::size_t index) {
        return snapshot.knows({landmarks.hitches[index].start, landmarks.hitches[index].end});
    });
    return worst == order.rend() ? std::nullopt : std::optional(*worst);
}

}  // namespace

bool toolbar_button(const char* label, std::string_view tip) {
    ImGui::SameLine();
    const float width = ImGui::CalcTextSize(label).x + 2 * ImGui::GetStyle().FramePadding.x;
    if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
    const bool pressed = ImGui::Button(label);
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_DelayShort) && ImGui::BeginTooltip()) {
        put_text(tip);
        ImGui::EndTooltip();
    }
    return pressed;
}

Inspector::Inspector(QueryThread& thread, QueryThread& panel_thread, PictureTexture& texture, Workspace& workspace,
                     const std::optional<Frame>& frame)
    : thread_(thread),
      panel_thread_(panel_thread),
      opening_(frame ? FrameJump{FrameJump::To::at, frame->start} : FrameJump{FrameJump::To::recent_hitch}),
      frozen_(thread, workspace.on_desktop ? freeze : freeze_newer),
      jump_(thread, load_jump),
      pause_check_(thread, load_paused),
      newest_(thread, load_newest),
      caught_up_(thread, catch_up),
      new_survey_(panel_thread, load_survey),
      inspection_{workspace},
      selected_(thread),
      picture_(thread, texture),
      history_(panel_thread),
      frames_(thread),
      timeline_(thread),
      panel_(panel_thread) {}

Inspector::Survey Inspector::load_survey(const SnapshotPtr& snapshot, const QueryContext& context) {
    return {dropped_events(*snapshot), std::make_shared<const Landmarks>(find_landmarks(*snapshot, context.stop))};
}

Inspector::Frozen Inspector::freeze(const FrameJump& opening, const QueryContext& context) {
    const SnapshotPtr snapshot = context.source.freeze();
    return {snapshot, find_frame(*snapshot, opening), load_survey(snapshot, context), list_of<Note>(*snapshot)};
}

Inspector::Frozen Inspector::freeze_newer(const FrameJump& opening, const QueryContext& context) {
    wait_for_newer_snapshot(context);
    return freeze(opening, context);
}

std::optional<FrameCost> Inspector::load_jump(const JumpQuestion& question, const QueryContext& /*context*/) {
    return find_frame(*question.snapshot, question.jump);
}

bool Inspector::load_paused(const std::monostate& /*question*/, const QueryContext& context) {
    return is_paused(*context.source.latest());
}

void Inspector::open(const Frozen& frozen, const Surroundings& around) {
    survey_ = frozen.survey;
    const Landmarks& landmarks = *survey_.landmarks;
    inspection_.snapshot = panel_snapshot_ = frozen.snapshot;
    // In a game the workspace has them from the last inspection, and the snapshot may lack the latest change.
    Workspace& workspace = inspection_.workspace;
    if (workspace.on_desktop || workspace.notes.empty()) workspace.notes = frozen.notes;
    RunTabs& tabs = panel_.run_tabs();
    tabs.set_landmarks(survey_.landmarks);
    if (around.game_runs) {
        const Time frame = frozen.frame ? frozen.frame->frame.length() : frozen.snapshot->info.frame_budget;
        inspection_.view = {0, 4 * std::min(frame, 50 * millisecond)};
        return follow();
    }
    const std::optional<std::size_t> worst = workspace.on_desktop
                                                 ? worst_known_hitch(*frozen.snapshot, landmarks)
                                                 : worst_fresh_hitch(landmarks.hitches, frozen.snapshot->range.end);
    const Time fresh_from = frozen.snapshot->range.end - fresh_hitch_age;
    const Time hitch_end = landmarks.hitches.empty() ? -max_time : landmarks.hitches.back().end;
    // A stall that has ended is also a hitch, which explains it better.
    if (!landmarks.incidents.empty() && landmarks.incidents.back().end > std::max(fresh_from, hitch_end)) {
        tabs.go_to_incident(landmarks.incidents.size() - 1, inspection_);
    } else if (worst) {
        tabs.go_to_hitch(*worst, inspection_);
    } else if (frozen.frame) {
        inspection_.show_frame(*frozen.frame);
    } else {
        inspection_.look_at(framed(frozen.snapshot->range));
    }
}

void Inspector::go_to(Goal goal) {
    if (goal == Goal::slowest_frame) return inspection_.go_to(FrameJump::To::slowest);
    if (goal == Goal::latest_frame) return inspection_.go_to(FrameJump::To::latest);
    panel_.run_tabs().step_to_hitch(goal == Goal::hitch_after, inspection_);
}

void Inspector::save_selection(const Surroundings& around) const {
    const Scope& scope = inspection_.scope;
    if (!scope.range) return around.notice.set("Select a hitch, a frame or a range to save.", false);
    // A frame alone would lack its GPU work, and anything to compare it with.
    const Time margin = scope.frame != 0 ? one_second / 2 : 0;
    const TimeRange wanted{scope.range->start - margin, scope.range->end + margin};
    std::optional<TimeRange> range;
    for (const TimeRange known : known_stretches(*inspection_.snapshot)) {
        if (known.within(*scope.range).length() <= 0) continue;
        range = {range.value_or(known.within(wanted)).start, known.within(wanted).end};
    }
    if (!range) return around.notice.set("Nothing is saved: none of the selection is in the history.", true);
    around.requests.save_range = {snapshot_with_notes(inspection_), *range};
}

void Inspector::take_answers(const Surroundings& around) {
    if (!inspection_.snapshot) {
        frozen_.ask(opening_);
        if (!frozen_.receive()) return;
        open(*frozen_.answer(), around);
        frozen_.forget();
    }
    if (inspection_.workspace.on_desktop) {
        renew(around);
    } else {
        if (pause_check_.receive()) paused_ = *pause_check_.answer();
        pause_check_.refresh({}, around.now, 100 * millisecond);
    }
    if (!jump_.receive()) return;
    const std::optional<FrameCost>& cost = *jump_.answer();
    if (!cost) return;
    // Stepping from frame to frame leaves the tracks and the tab as they are, so that frames can be compared.
    const auto hitch = survey_.landmarks->hitch_at({cost->frame.start, cost->frame.end});
    if (hitch && seeks_slowest_) return panel_.run_tabs().go_to_hitch(*hitch, inspection_);
    inspection_.show_frame(*cost);
}

void Inspector::show_game_controls(const Surroundings& around) {
    const Snapshot& snapshot = *inspection_.snapshot;
    ImGui::AlignTextToFramePadding();
    put_text("Visor", colors::accent);
    ImGui::SameLine();
    put_text(shown(snapshot.info.program, 24));
    ImGui::SameLine();
    put_text(describe_retained(snapshot.range.length()) + ", frozen ", colors::dim_text);
    if (survey_.lost_events > 0) {
        ImGui::SameLine();
        put_text(describe_lost(survey_.lost_events) + " ", colors::problem);
    }
    const ChordNames& keys = around.keys.in_use();
    if (toolbar_button("Back to game", with_key("Go back to the game", keys.inspect))) {
        around.requests.leave_inspect = true;
    }
    if (toolbar_button("Save", with_key("Save the history to a file", keys.save))) around.requests.save = true;
}

void Inspector::show_toolbar(const Surroundings& around) {
    const bool on_desktop = inspection_.workspace.on_desktop;
    on_desktop ? around.put_heading() : show_game_controls(around);
    if (toolbar_button("Save selection", "Save the selected hitch, frame or range (Ctrl+S)")) save_selection(around);
    if ((!on_desktop || around.game_runs) && around.takes_orders &&
        toolbar_button(paused_ ? "Resume recording" : "Pause recording", "The game runs on either way")) {
        around.requests.pause = paused_ = !paused_;
        pause_settles_at_ = raw(around.now) + one_second;
    }
    if (around.game_runs && toolbar_button(following_ ? "Hold###follow" : "Follow###follow",
                                           "Hold the view still, or follow the game again (Space)")) {
        following_ ? hold() : follow();
    }
    if (toolbar_button("< Hitch", "The hitch before (P)")) seek(Goal::hitch_before);
    if (toolbar_button("Hitch >", "The hitch after (N)")) seek(Goal::hitch_after);
    if (toolbar_button("Previous", "The frame before (Left)")) inspection_.go_to(FrameJump::To::previous);
    if (toolbar_button("Next", "The frame after (Right)")) inspection_.go_to(FrameJump::To::next);
    if (toolbar_button("Slowest", "The slowest frame (H)")) seek(Goal::slowest_frame);
    if (toolbar_button("Zoom out", "All of the history; again, the whole run (Home)")) zoom_out(inspection_);
    if (on_desktop) {
        const std::string length = describe_retained(inspection_.snapshot->range.length());
        for (const auto& [text, color] :
             {std::pair(length, colors::dim_text), {describe_lost(survey_.lost_events), colors::problem}}) {
            if (text.empty()) continue;
            same_line_if_room(ImGui::CalcTextSize(text.c_str()).x);
            put_text(text, color);
        }
        return;
    }
    if (toolbar_button(*around.pick == FramePick::worst ? "Live: worst frame" : "Live: latest frame",
                       "Which frame the timeline holds while you play (L)")) {
        toggle(*around.pick);
    }
    if (toolbar_button("Open in desktop profiler", "Starts visor, which joins this game from this machine")) {
        around.requests.open_desktop = true;
    }
}

void Inspector::follow_keys(const Rect& timeline, const ZoneDetails* selected, const Surroundings& around) {
    const ImGuiIO& io = ImGui::GetIO();
    if (is_pressed(ImGuiKey_F1, ImGuiKey_GamepadFaceUp, false)) panel_.open_help();
    if (io.WantTextInput) return;
    if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_F)) panel_.focus_filter();
    if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_P)) panel_.open("Parameters");
    if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_L)) panel_.open(SamplesTab::label);
    if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_S) || ImGui::IsKeyPressed(ImGuiKey_GamepadFaceLeft, false)) {
        save_selection(around);
    }
    if (io.KeyCtrl || io.KeyAlt) return;
    if (is_pressed(ImGuiKey_P, ImGuiKey_GamepadL1, true)) seek(Goal::hitch_before);
    if (is_pressed(ImGuiKey_N, ImGuiKey_GamepadR1, true)) seek(Goal::hitch_after);
    if (ImGui::IsKeyPressed(ImGuiKey_H, false)) seek(Goal::slowest_frame);
    if (ImGui::IsKeyPressed(ImGuiKey_End, false)) seek(Goal::latest_frame);
    if (around.pick && ImGui::IsKeyPressed(ImGuiKey_L, false)) toggle(*around.pick);
    if (around.game_runs && ImGui::IsKeyPressed(ImGuiKey_Space, false)) following_ ? hold() : follow();
    if (is_pressed(ImGuiKey_F, ImGuiKey_GamepadFaceDown, false)) {
        const std::optional<TimeRange> range = selected ? selected->range : inspection_.scope.range;
        if (range) inspection_.look_at(framed(*range));
    }
    timeline_.scroll_by(static_cast<float>(pressed_axis(ImGuiKey_UpArrow, ImGuiKey_DownArrow)) * 2 * lane_height() +
                        static_cast<float>(pressed_axis(ImGuiKey_PageUp, ImGuiKey_PageDown)) * 0.8F *
                            timeline.height());
    const Rect bodies = timeline.between(timeline.left + gutter_width(timeline.width()), timeline.right);
    follow_movement_keys(inspection_, TimeAxis(inspection_.view, bodies), bodies);
}

void Inspector::show_parts(Rect rect, const Surroundings& around) {
    show_toolbar(around);
    rect.top = std::floor(ImGui::GetCursorScreenPos().y) + px(2);
    if (around.keys.gamepad_in_use) draw_gamepad_hints(rect.cut_bottom(px(22)));
    const bool is_cramped = rect.height() < px(640);
    const Rect overview = rect.cut_top(px(is_cramped ? 20 : 26));
    rect.cut_top(px(5));
    const Rect graph = rect.cut_top(px(is_cramped ? 40 : 68));
    rect.cut_top(px(3));
    const float shared_height = rect.height();
    float& panel_share = inspection_.workspace.layout.panel_share;
    const Rect panel = rect.cut_bottom(std::floor(shared_height * panel_share));
    const Rect splitter = rect.cut_bottom(px(9));

    const ZoneDetails* selected = selected_.find(inspection_.snapshot, inspection_.zone);
    follow_keys(rect, selected, around);
    const Landmarks& landmarks = *survey_.landmarks;
    const Rect bodies = rect.between(rect.left + gutter_width(rect.width()), rect.right);
    // Their names get a line beneath the tracks.
    if (!landmarks.bookmarks.empty() || !landmarks.incidents.empty()) rect.cut_bottom(lane_height());
    timeline_.show(rect, inspection_, selected);
    selected = selected_.find(inspection_.snapshot, inspection_.zone);  // it may have selected another
    draw_landmarks(Canvas(*ImGui::GetWindowDrawList()).small(), TimeAxis(inspection_.view, bodies), bodies, landmarks);
    frames_.show(graph, inspection_, landmarks, picture_, following_);
    hold_if_navigated();
    const SnapshotPtr newest = std::exchange(inspection_.snapshot, panel_snapshot_);
    if (const std::optional<std::size_t> hitch = history_.show(overview, inspection_, landmarks, picture_)) {
        panel_.run_tabs().go_to_hitch(*hitch, inspection_);
    }

    ImGui::SetCursorScreenPos(splitter.min());
    ImGui::InvisibleButton("splitter", splitter.max() - splitter.min());
    const bool is_in_use = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (is_in_use) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
    if (ImGui::IsItemActive()) {
        panel_share = std::clamp(panel_share - ImGui::GetIO().MouseDelta.y / shared_height, 0.15F, 0.7F);
    }
    Canvas(*ImGui::GetWindowDrawList()).fill(splitter.inset(0, px(3)), is_in_use ? colors::accent : colors::rule);
    panel_.set_reaches_game(!inspection_.workspace.on_desktop || around.game_runs);
    inspection_.can_sample = (!inspection_.workspace.on_desktop || around.game_runs) && around.takes_orders;
    panel_.show(panel, inspection_, selected, around.keys);
    inspection_.snapshot = newest;
    if (inspection_.sample_hz) around.requests.sample_hz = std::exchange(inspection_.sample_hz, std::nullopt);
    hold_if_navigated();
    std::ranges::move(panel_.take_changes(), std::back_inserter(around.requests.parameters));

    if (const std::optional<FrameJump> jump = std::exchange(inspection_.jump, std::nullopt)) {
        seeks_slowest_ = jump->to == FrameJump::To::slowest;
        jump_.ask({inspection_.snapshot, *jump, ++jumps_});
    }
}

void Inspector::finish_edits() {
    NoteEdits& notes = inspection_.notes;
    notes.finish_draft(inspection_.workspace, notes.draft && !notes.draft->note.text.empty());
}

void Inspector::show(const Rect& screen, const Surroundings& around) {
    take_answers(around);
    if (ImGui::IsKeyPressed(ImGuiKey_GamepadFaceRight, false)) around.requests.leave_inspect = true;
    const bool is_taken = ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
    if (!is_taken && ImGui::IsKeyPressed(ImGuiKey_Escape, false) && !clear_selection(inspection_)) {
        around.requests.leave_inspect = true;
    }
    ImGui::SetNextWindowPos(screen.min());
    ImGui::SetNextWindowSize(screen.max() - screen.min());
    ImGui::Begin("inspector", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
    const Canvas canvas(*ImGui::GetWindowDrawList());
    const bool on_desktop = inspection_.workspace.on_desktop;
    if (screen.width() < px(300) || screen.height() < px(300)) {
        put_wrapped_text(on_desktop ? "The window is too small for text of this size. Ctrl+0 resets it."
                                    : "The window is too small to inspect in. Escape goes back to the game.");
    } else if (!inspection_.snapshot) {
        if (on_desktop) around.put_heading();
        canvas.text_centred(screen, colors::dim_text, on_desktop ? "Reading the history" : "Freezing the history");
    } else {
        show_parts(screen.inset(px(8), px(6)), around);
    }
    ImGui::End();
}

}  // namespace visor
