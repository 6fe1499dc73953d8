#include "overlay/analysis/compare_sides.hpp"

#include "overlay/analysis/widgets.hpp"
#include "overlay/views/time_axis.hpp"
#include "worker/queries/records.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

std::vector<Scope> load_section_scopes(const SnapshotPtr& snapshot, const QueryContext& /*context*/) {
    std::vector<Scope> scopes;
    for (const Section& section : intervals_in<Section>(*snapshot, snapshot->range)) {
        scopes.push_back(Scope::of(section));
    }
    return scopes;
}

std::string describe_stretch(TimeRange range) {
    return format_time(range.length()) + " from " + format_moment(range.start, millisecond);
}

bool put_side_entry(int id, bool is_chosen, std::string_view text) {
    const bool clicked = put_row_button(id, is_chosen);
    put_text(text);
    return clicked;
}

// Returns the one that was clicked.
std::optional<Scope> put_section_entries(Query<SnapshotPtr, std::vector<Scope>>& query, const SnapshotPtr& snapshot,
                                         std::optional<TimeRange> chosen) {
    std::optional<Scope> clicked;
    ImGui::PushID(&query);
    put_answer(query, snapshot, [&](const std::vector<Scope>& sections) {
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(sections.size()));
        while (clipper.Step()) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
                const Scope& scope = sections[index];
                const std::string text = scope.section + ", " + describe_stretch(scope.range.value_or(TimeRange()));
                if (put_side_entry(index, scope.range == chosen, text)) clicked = scope;
            }
        }
    });
    ImGui::PopID();
    return clicked;
}

void put_side(const char* letter, ImU32 color, std::string_view chosen, const std::function<void()>& put_entries) {
    ImGui::PushID(letter);
    ImGui::AlignTextToFramePadding();
    put_text(letter, color);
    ImGui::SameLine();
    put_list_choice(chosen, put_entries);
    ImGui::PopID();
}

}  // namespace

Scope side_b(const Inspection& inspection) {
    return inspection.scope.frame != 0 ? Scope() : inspection.scope;
}

compare::Sides SideA::against(const Snapshot& snapshot, const Scope& scope) const {
    const SnapshotPtr borrowed(SnapshotPtr(), &snapshot);
    const TimeRange unselected = baseline ? snapshot.range : snapshot.range.within({range.end, max_time});
    return {{{baseline ? baseline : borrowed, {range}, "A"}}, {{borrowed, {scope.range.value_or(unselected)}, "B"}}};
}

SideChooser::SideChooser(QueryThread& thread)
    : sections_(thread, load_section_scopes), baseline_sections_(thread, load_section_scopes) {}

void SideChooser::notice_new_baseline(Workspace& workspace) {
    if (known_baseline_.lock() == workspace.baseline) return;
    known_baseline_ = workspace.baseline;
    baseline_section_ = {};
    if (workspace.baseline) workspace.baseline_range.reset();
}

void SideChooser::show_entries_for_a(Inspection& inspection) {
    Workspace& workspace = inspection.workspace;
    if (workspace.on_desktop && put_side_entry(0, false, "Another capture…")) workspace.wants_baseline = true;
    if (workspace.baseline) {
        const bool is_a = !workspace.baseline_range;
        ImGui::Separator();
        put_text(shown(workspace.baseline_name), colors::dim_text);
        const bool wants_all = put_side_entry(1, is_a && !baseline_section_.range, "All of it");
        const std::optional<Scope> section =
            put_section_entries(baseline_sections_, workspace.baseline, is_a ? baseline_section_.range : std::nullopt);
        if (wants_all || section) {
            baseline_section_ = section.value_or(Scope());
            workspace.baseline_range.reset();
        }
    }
    if (workspace.on_desktop) ImGui::Separator();
    put_text("This recording", colors::dim_text);
    if (put_side_entry(2, false, "All history so far")) workspace.baseline_range = inspection.snapshot->range;
    if (const auto section = put_section_entries(sections_, inspection.snapshot, workspace.baseline_range)) {
        section_ = *section;
        workspace.baseline_range = section->range;
    }
}

void SideChooser::show_entries_for_b(Inspection& inspection) {
    if (put_side_entry(0, !side_b(inspection).range, "No selection")) inspection.scope = {};
    if (const auto section = put_section_entries(sections_, inspection.snapshot, inspection.scope.range)) {
        inspection.scope = *section;
        inspection.look_at(framed(inspection.scoped()));
    }
}

std::string SideChooser::describe_a(const Workspace& workspace) const {
    if (const std::optional<TimeRange> range = workspace.baseline_range) {
        return range == section_.range ? section_.section : describe_stretch(*range);
    }
    if (!workspace.baseline) return "Choose";
    return (baseline_section_.range ? baseline_section_.section + " in " : "") + shown(workspace.baseline_name);
}

std::optional<SideA> SideChooser::show(Inspection& inspection) {
    Workspace& workspace = inspection.workspace;
    notice_new_baseline(workspace);
    put_side("A", side_a_color, describe_a(workspace), [&] { show_entries_for_a(inspection); });

    const Scope b = side_b(inspection);
    same_line_if_room(px(130));
    ImGui::BeginDisabled(!b.range);
    if (ImGui::Button("Make selection A")) {
        section_ = b.section.empty() ? Scope() : b;
        workspace.baseline_range = b.range;
        inspection.scope = {};
    }
    ImGui::EndDisabled();
    ImGui::SetItemTooltip("A right drag on the timeline selects a range");

    same_line_if_room(px(200), px(12));
    const std::string unselected = workspace.baseline_range ? "All after A" : "All history";
    const std::string chosen = !b.range ? unselected : b.section.empty() ? describe_stretch(*b.range) : b.section;
    put_side("B", side_b_color, chosen, [&] { show_entries_for_b(inspection); });

    if (workspace.baseline_range) return SideA{nullptr, *workspace.baseline_range};
    if (!workspace.baseline) return std::nullopt;
    return SideA{workspace.baseline, baseline_section_.range.value_or(workspace.baseline->range)};
}

}  // namespace visor
