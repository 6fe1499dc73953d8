#include "overlay/views/tabbed_panel.hpp"

#include "overlay/views/help.hpp"
#include "overlay/views/time_axis.hpp"

namespace visor {
namespace {

void show_zone(Inspection& inspection, const ZoneDetails* zone) {
    if (ImGui::BeginChild("zone")) {
        if (zone) {
            put_zone_details(*zone, ImGui::GetContentRegionAvail().x);
            if (ImGui::Button("Zoom to it")) inspection.look_at(framed(zone->range));
            ImGui::SameLine();
            if (!zone->origins.empty() && ImGui::Button("Show where it was recorded")) {
                inspection.look_at(framed(zone->whole_story()));
            }
        } else if (!inspection.zone) {
            put_wrapped_text("Click a zone for its time, location and text. F1 lists every key.", colors::dim_text);
        }
    }
    ImGui::EndChild();
}

}  // namespace

TabbedPanel::TabbedPanel(QueryThread& thread)
    : run_(thread),
      scope_(thread),
      cpu_(thread, false),
      gpu_(thread, true),
      locks_(thread),
      memory_(thread),
      jobs_(thread),
      messages_(thread),
      parameters_(thread),
      info_(thread) {}

void TabbedPanel::focus_filter() {
    focuses_filter_ = true;
    wanted_ = current_ == Tab::gpu || current_ == Tab::messages ? current_ : Tab::cpu;
}

void TabbedPanel::show_scope_after_controls(Inspection& inspection) {
    same_line_if_room(px(200), px(12));
    scope_.show(inspection);
}

void TabbedPanel::show_statistics(StatisticsTable& table, Inspection& inspection) {
    if (std::exchange(focuses_filter_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(std::min(px(220), ImGui::GetContentRegionAvail().x / 4));
    ImGui::InputTextWithHint("##filter", "Filter", filter_.data(), filter_.size());
    show_scope_after_controls(inspection);
    table.show(inspection, filter_.data());
}

void TabbedPanel::show_tabs(Inspection& inspection, const ZoneDetails* selected, const HotkeyNames& keys,
                            bool with_zone) {
    if (!ImGui::BeginTabBar("tabs", ImGuiTabBarFlags_DrawSelectedOverline)) return;
    const auto tab = [&](Tab id, const char* title, const auto& show_contents) {
        // Help stays in sight when the others have to scroll.
        const int place = id == Tab::help ? ImGuiTabItemFlags_Trailing : 0;
        if (!ImGui::BeginTabItem(title, nullptr, place | (wanted_ == id ? ImGuiTabItemFlags_SetSelected : 0))) return;
        current_ = id;
        show_contents();
        ImGui::EndTabItem();
    };
    tab(Tab::cpu, "CPU zones", [&] { show_statistics(cpu_, inspection); });
    tab(Tab::gpu, "GPU zones", [&] { show_statistics(gpu_, inspection); });
    run_.show(inspection, scope_);
    tab(Tab::locks, "Locks", [&] {
        scope_.show(inspection);
        locks_.show(inspection);
    });
    tab(Tab::memory, "Memory", [&] {
        memory_.show_choices();
        show_scope_after_controls(inspection);
        memory_.show(inspection);
    });
    tab(Tab::jobs, "Jobs", [&] {
        scope_.show(inspection);
        jobs_.show(inspection);
    });
    tab(Tab::messages, "Messages", [&] {
        messages_.show_search(*inspection.snapshot, std::exchange(focuses_filter_, false));
        show_scope_after_controls(inspection);
        messages_.show(inspection);
    });
    tab(Tab::parameters, "Parameters", [&] { parameters_.show(inspection.snapshot, changes_); });
    tab(Tab::info, "Info", [&] { info_.show(inspection.snapshot); });
    if (with_zone) tab(Tab::zone, "Selected zone", [&] { show_zone(inspection, selected); });
    tab(Tab::help, "Help", [&] { show_help(keys); });
    ImGui::EndTabBar();
    wanted_.reset();
}

void TabbedPanel::show(Rect rect, Inspection& inspection, const ZoneDetails* selected, const HotkeyNames& keys) {
    // Where there is room, the selected zone is beside the tabs and not one of them.
    const bool is_wide = rect.width() >= px(1100);
    if (std::exchange(last_zone_, inspection.zone) != inspection.zone && inspection.zone && !is_wide)
        wanted_ = Tab::zone;
    if (is_wide && (inspection.zone || !run_.shows_hitches())) {
        Rect side = rect.cut_right(px(450));
        Canvas(*ImGui::GetWindowDrawList()).fill(side.between(side.left + px(8), side.left + px(8) + 1), colors::rule);
        side.cut_left(px(20));
        ImGui::SetCursorScreenPos(side.min());
        if (ImGui::BeginChild("side", side.max() - side.min())) show_zone(inspection, selected);
        ImGui::EndChild();
    }
    ImGui::SetCursorScreenPos(rect.min());
    if (ImGui::BeginChild("panel", rect.max() - rect.min(), 0, ImGuiWindowFlags_NoScrollbar)) {
        show_tabs(inspection, selected, keys, !is_wide);
    }
    ImGui::EndChild();
}

}  // namespace visor
