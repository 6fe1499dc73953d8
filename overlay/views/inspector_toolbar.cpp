// The buttons along the top of inspect mode.

#include "overlay/views/inspector.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

std::string with_key(const std::string& tip, const std::string& key) {
    return key.empty() ? tip : tip + " (" + key + ")";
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
    if (toolbar_button("Zoom out", "All of the history; again, the whole run (Home)")) inspection_.zoom_out();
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
        *around.pick = other(*around.pick);
    }
    if (toolbar_button("Open in desktop profiler", "Starts visor, which joins this game from this machine")) {
        around.requests.open_desktop = true;
    }
}

}  // namespace visor
