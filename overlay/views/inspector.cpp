#include "overlay/views/inspector.hpp"

#include <chrono>
#include <cmath>

#include "worker/queries/gaps.hpp"
#include "worker/queries/records.hpp"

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

void draw_gamepad_hints(Rect rect) {
    constexpr Hint hints[] = {{"LB RB", "hitches"}, {"Left Right", "frames"}, {"Up Down", "zoom"},
                              {"A", "fit"},         {"X", "save selection"},  {"Y", "help"},
                              {"B", "back to game"}};
    draw_hints(Canvas(*ImGui::GetWindowDrawList()), rect, hints);
}

std::optional<std::size_t> worst_known_hitch(const Snapshot& snapshot, const Landmarks& landmarks) {
    const std::vector<std::size_t>& order = landmarks.hitches_by_length;
    const auto worst = std::find_if(order.rbegin(), order.rend(), [&](std::size_t index) {
        return snapshot.knows({landmarks.hitches[index].start, landmarks.hitches[index].end});
    });
    return worst == order.rend() ? std::nullopt : std::optional(*worst);
}

}  // namespace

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
    follow_leaving_keys(around);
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
