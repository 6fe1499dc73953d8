#include "overlay/views/inspector.hpp"

#include <chrono>
#include <cmath>

#include "worker/queries/gaps.hpp"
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

// Goes on to a new line if this one is full.
bool toolbar_button(const char* label, const std::string& tip) {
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

std::string with_key(const std::string& tip, const std::string& key) {
    return key.empty() ? tip : tip + " (" + key + ")";
}

void toggle(FramePick& pick) {
    pick = pick == FramePick::worst ? FramePick::latest : FramePick::worst;
}

// -1, 0 or 1.
int held_axis(ImGuiKey negative, ImGuiKey positive) {
    return int{ImGui::IsKeyDown(positive)} - int{ImGui::IsKeyDown(negative)};
}

int pressed_axis(ImGuiKey negative, ImGuiKey positive) {
    return int{ImGui::IsKeyPressed(positive)} - int{ImGui::IsKeyPressed(negative)};
}

void follow_movement_keys(Inspection& inspection, const TimeAxis& axis, const Rect& timeline) {
    const ImGuiIO& io = ImGui::GetIO();
    // A tap within one short frame still moves, and a slow frame does not fling the view.
    const bool is_tap = pressed_axis(ImGuiKey_W, ImGuiKey_S) != 0 || pressed_axis(ImGuiKey_A, ImGuiKey_D) != 0;
    const double seconds = std::clamp<double>(io.DeltaTime, is_tap ? 0.016 : 0, 0.1);
    if (const int zoom = held_axis(ImGuiKey_W, ImGuiKey_S); zoom != 0) {
        const Time pivot = timeline.contains(io.MousePos) ? axis.time(io.MousePos.x) : inspection.middle();
        inspection.look_at(zoomed(inspection.view, std::exp(3 * seconds * zoom), pivot));
    }
    if (const int pan = held_axis(ImGuiKey_A, ImGuiKey_D); pan != 0) {
        const double by = std::ceil(static_cast<double>(inspection.view.length()) * seconds);
        inspection.look_at(shifted(inspection.view, pan * static_cast<Time>(by)));
    }
    using To = FrameJump::To;
    if (ImGui::IsKeyPressed(ImGuiKey_LeftArrow)) inspection.go_to(io.KeyShift ? To::previous_late : To::previous);
    if (ImGui::IsKeyPressed(ImGuiKey_RightArrow)) inspection.go_to(io.KeyShift ? To::next_late : To::next);
    if (ImGui::IsKeyPressed(ImGuiKey_H, false)) inspection.go_to(To::slowest);
    if (ImGui::IsKeyPressed(ImGuiKey_End, false)) inspection.go_to(To::latest);
    if (ImGui::IsKeyPressed(ImGuiKey_Home, false)) inspection.look_at(framed(inspection.snapshot->range));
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

Inspector::Inspector(QueryThread& thread, const std::optional<Frame>& frame)
    : opening_(frame ? FrameJump{FrameJump::To::at, frame->start} : FrameJump{FrameJump::To::recent_hitch}),
      frozen_(thread, freeze),
      jump_(thread, load_jump),
      selected_(thread),
      frames_(thread),
      timeline_(thread),
      panel_(thread) {}

Inspector::Frozen Inspector::freeze(const FrameJump& opening, const QueryContext& context) {
    wait_for_newer_snapshot(context);
    const SnapshotPtr snapshot = context.source.freeze();
    return {snapshot, find_frame(*snapshot, opening), dropped_events(*snapshot)};
}

std::optional<FrameCost> Inspector::load_jump(const JumpQuestion& question, const QueryContext& /*context*/) {
    return find_frame(*question.snapshot, question.jump);
}

void Inspector::take_answers() {
    if (frozen_.receive()) {
        const Frozen& frozen = *frozen_.answer();
        inspection_.snapshot = frozen.snapshot;
        if (frozen.frame) {
            inspection_.show_frame(*frozen.frame);
        } else {
            inspection_.look_at(framed(frozen.snapshot->range));
        }
    }
    frozen_.ask(opening_);
    if (!jump_.receive()) return;
    if (const std::optional<FrameCost>& frame = *jump_.answer()) inspection_.show_frame(*frame);
}

void Inspector::show_toolbar(const Surroundings& around) {
    const Snapshot& snapshot = *inspection_.snapshot;
    ImGui::AlignTextToFramePadding();
    put_text("Visor", colors::accent);
    ImGui::SameLine();
    put_text(shown(snapshot.info.program, 24));
    ImGui::SameLine();
    put_text(describe_retained(snapshot.range.length()) + ", frozen ", colors::dim_text);
    if (const std::uint64_t lost = frozen_.answer()->lost_events; lost > 0) {
        ImGui::SameLine();
        put_text(describe_lost(lost) + " ", colors::problem);
    }
    if (toolbar_button("Resume", with_key("Go back to the game", around.keys.inspect))) {
        around.requests.leave_inspect = true;
    }
    if (toolbar_button("Save", with_key("Save the history to a file", around.keys.save))) around.requests.save = true;
    if (toolbar_button("Previous", "The frame before (Left)")) inspection_.go_to(FrameJump::To::previous);
    if (toolbar_button("Next", "The frame after (Right)")) inspection_.go_to(FrameJump::To::next);
    if (toolbar_button("Slowest", "The slowest frame (H)")) inspection_.go_to(FrameJump::To::slowest);
    if (toolbar_button("Zoom out", "All of the history (Home)")) inspection_.look_at(framed(snapshot.range));
    if (toolbar_button(around.pick == FramePick::worst ? "Live: worst frame" : "Live: latest frame",
                       "Which frame the timeline holds while you play (L)")) {
        toggle(around.pick);
    }
}

void Inspector::follow_keys(const Rect& timeline, const ZoneDetails* selected, const Surroundings& around) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsKeyPressed(ImGuiKey_F1, false)) panel_.open_help();
    if (io.WantTextInput) return;
    if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_F)) panel_.focus_filter();
    if (io.KeyCtrl || io.KeyAlt) return;
    if (ImGui::IsKeyPressed(ImGuiKey_L, false)) toggle(around.pick);
    if (ImGui::IsKeyPressed(ImGuiKey_F, false)) {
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
    const bool is_cramped = rect.height() < px(640);
    const Rect overview = rect.cut_top(px(is_cramped ? 14 : 20));
    rect.cut_top(px(5));
    const Rect graph = rect.cut_top(px(is_cramped ? 40 : 68));
    rect.cut_top(px(3));
    const float shared_height = rect.height();
    const Rect panel = rect.cut_bottom(std::floor(shared_height * panel_share_));
    const Rect splitter = rect.cut_bottom(px(9));

    const ZoneDetails* selected = selected_.find(inspection_.snapshot, inspection_.zone);
    follow_keys(rect, selected, around);
    timeline_.show(rect, inspection_, selected);
    frames_.show_graph(graph, inspection_);
    frames_.show_overview(overview, inspection_);

    ImGui::SetCursorScreenPos(splitter.min());
    ImGui::InvisibleButton("splitter", splitter.max() - splitter.min());
    const bool is_in_use = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (is_in_use) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
    if (ImGui::IsItemActive()) {
        panel_share_ = std::clamp(panel_share_ - ImGui::GetIO().MouseDelta.y / shared_height, 0.15F, 0.7F);
    }
    Canvas(*ImGui::GetWindowDrawList()).fill(splitter.inset(0, px(3)), is_in_use ? colors::accent : colors::rule);
    panel_.show(panel, inspection_, selected, around.keys);

    if (const std::optional<FrameJump> jump = std::exchange(inspection_.jump, std::nullopt)) {
        jump_.ask({inspection_.snapshot, *jump, ++jumps_});
    }
}

void Inspector::show(const Rect& screen, const Surroundings& around) {
    take_answers();
    if (!ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(ImGuiKey_Escape, false) && !clear_selection(inspection_)) {
        around.requests.leave_inspect = true;
    }
    ImGui::SetNextWindowPos(screen.min());
    ImGui::SetNextWindowSize(screen.max() - screen.min());
    ImGui::Begin("inspector", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
    const Canvas canvas(*ImGui::GetWindowDrawList());
    if (screen.width() < px(300) || screen.height() < px(300)) {
        put_wrapped_text("The window is too small to inspect in. Escape goes back to the game.");
    } else if (!inspection_.snapshot) {
        canvas.text_centred(screen, colors::dim_text, "Freezing the history");
    } else {
        show_parts(screen.inset(px(8), px(6)), around);
    }
    ImGui::End();
}

}  // namespace visor
