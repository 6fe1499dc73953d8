#include "overlay/views/scope_line.hpp"

#include "overlay/views/time_axis.hpp"
#include "worker/queries/records.hpp"
#include "worker/wording/format.hpp"

namespace visor {

ScopeLine::ScopeLine(QueryThread& thread) : sections_(thread, load) {}

std::vector<ScopeLine::Entry> ScopeLine::load(const SnapshotPtr& snapshot, const QueryContext& /*context*/) {
    std::vector<Entry> entries;
    for (const Section& section : intervals_in<Section>(*snapshot, snapshot->range)) {
        const char* joint = section.state == ZoneState::open ? " so far, from " : " from ";
        entries.push_back({Scope::of(section), format_time(section.end - section.start) + joint +
                                                   format_moment(section.start, millisecond)});
    }
    return entries;
}

void ScopeLine::show_sections(Inspection& inspection, const std::vector<Entry>& sections) {
    const float width = std::min(px(440), ImGui::GetIO().DisplaySize.x - px(60));
    if (sections.empty()) {
        ImGui::PushTextWrapPos(width);
        put_text("No sections. Put VISOR_SECTION around a level or a menu, to limit the tables to it.",
                 colors::dim_text);
        return ImGui::PopTextWrapPos();
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(sections.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const auto& [scope, times] = sections[index];
            Rect line = Rect::at(ImGui::GetCursorScreenPos(), {width, ImGui::GetTextLineHeight()});
            ImGui::PushID(index);
            if (ImGui::Selectable("", inspection.scope == scope, 0, {width, 0})) {
                inspection.scope = scope;
                inspection.look_at(framed(inspection.scoped()));
            }
            ImGui::PopID();
            const Canvas canvas(*ImGui::GetWindowDrawList());
            canvas.text_right(line, colors::dim_text, times, px(12));
            canvas.text(line, colors::text, scope.section);
        }
    }
}

void ScopeLine::show(Inspection& inspection) {
    ImGui::AlignTextToFramePadding();
    put_text(describe_scope(*inspection.snapshot, inspection.scope));
    if (inspection.scope.range) {
        same_line_if_room(px(110));
        if (ImGui::Button("Use all history")) inspection.scope = {};
    }
    same_line_if_room(px(96));
    ImGui::SetNextItemWidth(px(96));
    if (!ImGui::BeginCombo("##sections", "Section", ImGuiComboFlags_HeightLarge)) return;
    if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) ImGui::CloseCurrentPopup();
    put_answer(sections_, inspection.snapshot,
               [&](const std::vector<Entry>& sections) { show_sections(inspection, sections); });
    ImGui::EndCombo();
}

}  // namespace visor
