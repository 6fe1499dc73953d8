// The keys and the gamepad's buttons in inspect mode. help.cpp lists them for the user.

#include <cmath>

#include <imgui_internal.h>

#include "overlay/views/inspector.hpp"

namespace visor {
namespace {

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
    if (ImGui::IsKeyPressed(ImGuiKey_Home, false)) inspection.zoom_out();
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

}  // namespace

void Inspector::follow_leaving_keys(const Surroundings& around) {
    if (ImGui::IsKeyPressed(ImGuiKey_GamepadFaceRight, false)) around.requests.leave_inspect = true;
    const bool is_taken = ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
    if (!is_taken && ImGui::IsKeyPressed(ImGuiKey_Escape, false) && !clear_selection(inspection_)) {
        around.requests.leave_inspect = true;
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
    if (around.pick && ImGui::IsKeyPressed(ImGuiKey_L, false)) *around.pick = other(*around.pick);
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

}  // namespace visor
