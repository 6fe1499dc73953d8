// How the inspector follows a running game. A snapshot is replaced only once the queries about it are
// answered, so a slow view is renewed less often rather than never.

#include <imgui_internal.h>

#include "overlay/views/inspector.hpp"

namespace visor {
namespace {

constexpr Time shortest_panel_interval = 500 * millisecond;
constexpr Time panel_rest_per_work = 5;

// What the user changes in this frame must not pass for a renewal, whose old answer would then stand in.
bool has_buttons_or_keys() {
    const ImVector<ImGuiInputEvent>& events = ImGui::GetCurrentContext()->InputEventsTrail;
    return std::any_of(events.begin(), events.end(),
                       [](const ImGuiInputEvent& event) { return event.Type != ImGuiInputEventType_MousePos; });
}

}  // namespace

// With the end of a frame at its right edge, the picture of a steady game stands still.
Inspector::Newest Inspector::load_newest(const std::uint64_t& /*change*/, const QueryContext& context) {
    const SnapshotPtr snapshot = context.source.latest();
    const std::vector<Frame> last = latest_frames(*snapshot, leading_frame_set(*snapshot), 1);
    const bool is_recent = !last.empty() && snapshot->range.end - last.back().end < 250 * millisecond;
    return {snapshot, is_recent ? last.back().end : snapshot->range.end, is_paused(*snapshot)};
}

Inspector::Frozen Inspector::catch_up(const std::uint64_t& /*serial*/, const QueryContext& context) {
    return freeze({FrameJump::To::latest}, context);
}

void Inspector::seek(Goal goal) {
    const std::vector<Hitch>& hitches = survey_.landmarks->hitches;
    const bool is_past_hitches = hitches.empty() || hitches.back().start <= inspection_.place();
    const bool is_hitch = goal == Goal::hitch_before || goal == Goal::hitch_after;
    const bool may_be_newer = following_ || !is_hitch || (goal == Goal::hitch_after && is_past_hitches);
    if (!game_ran_ || !may_be_newer) return go_to(goal);
    if (following_) hold();
    goal_ = goal;
    caught_up_.ask(++jumps_);
}

void Inspector::finish_seeking(const Frozen& newest) {
    const Goal goal = *std::exchange(goal_, std::nullopt);
    // The slowest frame may be among those that only the held snapshot still has.
    if (goal != Goal::slowest_frame || newest.snapshot->range.start <= inspection_.snapshot->range.start) {
        inspection_.snapshot = newest.snapshot;
        survey_ = newest.survey;
        panel_.run_tabs().set_landmarks(survey_.landmarks);
        hold();
    }
    go_to(goal);
}

void Inspector::follow() {
    goal_.reset();
    following_ = true;
    inspection_.scope = {};
    inspection_.zone.reset();
    inspection_.look_at(shifted(inspection_.view, inspection_.snapshot->range.end - inspection_.view.end));
    followed_view_ = inspection_.view;
    notice_change();
}

void Inspector::hold() {
    following_ = false;
    thread_.set_renewing(false);
    panel_thread_.set_renewing(false);
    panel_snapshot_ = inspection_.snapshot;
    new_survey_.ask(panel_snapshot_);
}

void Inspector::hold_if_navigated() {
    const Inspection& now = inspection_;
    if (following_ && (now.view != followed_view_ || now.scope.range || now.zone || now.jump)) hold();
}

void Inspector::renew_panel(OsTime now) {
    if (!panel_thread_.is_idle_within(0)) return;
    const Time age = raw(now) - raw(panel_renewed_);
    if (!panel_cost_) panel_cost_ = age;
    // The first cost counts from the clock's zero, and a window that was hidden has overstated one.
    const Time interval = std::clamp(panel_rest_per_work * *panel_cost_, shortest_panel_interval, 5 * one_second);
    if (age < interval || panel_snapshot_ == inspection_.snapshot) return;
    panel_thread_.set_renewing(true);
    panel_snapshot_ = inspection_.snapshot;
    panel_renewed_ = now;
    panel_cost_.reset();
    new_survey_.ask(panel_snapshot_);
}

void Inspector::renew(const Surroundings& around) {
    thread_.set_renewing(false);
    panel_thread_.set_renewing(false);
    if (caught_up_.receive()) {
        if (goal_) finish_seeking(*caught_up_.answer());
        caught_up_.forget();
    }
    if (new_survey_.receive() && new_survey_.answer_to(panel_snapshot_)) {
        survey_ = *new_survey_.answer();
        panel_.run_tabs().set_landmarks(survey_.landmarks);
        if (following_) panel_.run_tabs().show_latest_hitch();
        const std::vector<Incident>& incidents = survey_.landmarks->incidents;
        if (std::exchange(followed_to_end_, false) && !incidents.empty() &&
            incidents.back().kind == Incident::Kind::crash) {
            panel_.run_tabs().go_to_incident(incidents.size() - 1, inspection_);
        }
    }
    // Even a view that is held gets the last snapshot, which may have a crash in it.
    if (std::exchange(game_ran_, around.game_runs) && !around.game_runs) {
        awaits_last_ = true;
        goal_.reset();
        notice_change();
    }
    if ((!following_ && !awaits_last_) || has_buttons_or_keys()) return;

    if (thread_.is_idle_within(0) && newest_.receive()) {
        const Newest& newest = *newest_.answer();
        thread_.set_renewing(true);
        inspection_.snapshot = newest.snapshot;
        // A click takes a moment to reach the game, and its button must not flip back meanwhile.
        if (raw(around.now) >= pause_settles_at_) paused_ = newest.paused;
        if (following_) {
            const Time length = inspection_.view.length();
            inspection_.look_at(shifted(inspection_.view, newest.end + length / 50 - inspection_.view.end));
            followed_view_ = inspection_.view;
        }
        if (awaits_last_ && newest_.answer_to(changes_)) {
            awaits_last_ = false;
            followed_to_end_ = following_;
            return hold();
        }
        if (!following_) hold();
    } else if (thread_.is_idle_within(0)) {
        newest_.ask(changes_);
    }
    if (following_) renew_panel(around.now);
}

}  // namespace visor
