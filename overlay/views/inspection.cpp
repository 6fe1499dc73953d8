#include "overlay/views/inspection.hpp"

#include "overlay/views/activity_rows.hpp"
#include "overlay/views/time_axis.hpp"
#include "worker/queries/landmarks.hpp"
#include "worker/queries/recent.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

// Long enough to notice a hitch and find the key.
constexpr Time reaction_time = 3 * one_second;

std::optional<Frame> latest_complete(const Snapshot& snapshot, SiteId set) {
    const std::vector<FrameCost> frames = complete_frames(snapshot, set, 1);
    return frames.empty() ? std::nullopt : std::optional(frames.back().frame);
}

// It need not be complete: the hitch may be the very last frame.
std::optional<Frame> recent_hitch(const Snapshot& snapshot, SiteId set) {
    const std::vector<Frame> frames = frames_in(snapshot, set, {snapshot.range.end - reaction_time, max_time});
    const auto slowest = std::ranges::max_element(frames, {}, &Frame::length);
    if (slowest != frames.end() && is_over_budget(slowest->length(), snapshot.info.frame_budget)) return *slowest;
    return latest_complete(snapshot, set);
}

std::optional<Frame> search(const Snapshot& snapshot, FrameJump jump) {
    const SiteId set = leading_frame_set(snapshot);
    const Time budget = snapshot.info.frame_budget;
    switch (jump.to) {
        case FrameJump::To::at:
            return frame_after(snapshot, set, jump.from - 1);
        case FrameJump::To::around: {
            const std::vector<Frame> frames = frame_times_in(snapshot, set, {jump.from, jump.from});
            return frames.empty() ? std::nullopt : std::optional(frames.front());
        }
        case FrameJump::To::next:
            return frame_after(snapshot, set, jump.from);
        case FrameJump::To::previous:
            return frame_before(snapshot, set, jump.from);
        case FrameJump::To::next_late:
            return frame_after(snapshot, set, jump.from, budget);
        case FrameJump::To::previous_late:
            return frame_before(snapshot, set, jump.from, budget);
        case FrameJump::To::slowest:
            return slowest_frame(snapshot, set);
        case FrameJump::To::latest:
            return latest_complete(snapshot, set);
        case FrameJump::To::recent_hitch:
            return recent_hitch(snapshot, set);
    }
    return std::nullopt;
}

}  // namespace

Scope Scope::of(const Section& section) {
    const std::string category = section.category.empty() ? "" : shown(section.category, 24) + ": ";
    return {TimeRange{section.start, section.end}, 0, category + shown(section_name(section), 40)};
}

std::string describe_scope(const Snapshot& snapshot, const Scope& scope) {
    std::string length = format_time(scope.range.value_or(snapshot.range).length());
    // A selection may reach past the ends of the run, where nothing is missing.
    if (scope.range && scope.range->start < snapshot.range.start && snapshot.range.start > 0 &&
        !snapshot.knows(scope.range->within({0, snapshot.range.end}))) {
        length += knows_part_of(snapshot, *scope.range) ? ", partly evicted" : ", evicted";
    }
    if (scope.frame != 0) return "Frame " + format_count(scope.frame) + ", " + length;
    if (!scope.section.empty()) return scope.section + ", " + length;
    return (scope.range ? "Selected range, " : "All history, ") + length;
}

std::optional<FrameCost> find_frame(const Snapshot& snapshot, FrameJump jump) {
    const std::optional<Frame> frame = search(snapshot, jump);
    if (!frame) return std::nullopt;
    return frame_costs(snapshot, std::span(&*frame, 1)).front();
}

void Inspection::look_at(TimeRange range) {
    view = confined(range, run_range(*snapshot, leading_frame_set(*snapshot)));
}

void Inspection::zoom_out() {
    const TimeRange before = view;
    look_at(framed(snapshot->range));
    if (view == before) look_at(framed(run_range(*snapshot, leading_frame_set(*snapshot))));
}

void Inspection::centre_on(Time time) {
    look_at(shifted(view, time - middle()));
}

Time Inspection::place() const {
    return scope.frame != 0 && scope.range && scope.range->overlaps(view) ? scope.range->start : middle();
}

void Inspection::show_frame(const FrameCost& cost) {
    const TimeRange range = frame_view(cost, view.length());
    look_at(shifted(range, -range.length() / 50));
    scope = Scope::of(cost.frame);
}

bool keys_are_free() {
    return !ImGui::GetIO().WantTextInput && !ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
}

bool begin_popup(const char* id) {
    if (!ImGui::BeginPopup(id)) return false;
    if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) ImGui::CloseCurrentPopup();
    return true;
}

}  // namespace visor
