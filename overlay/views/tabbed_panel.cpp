#include "overlay/views/tabbed_panel.hpp"

#include "overlay/views/help.hpp"
#include "overlay/views/note_views.hpp"
#include "overlay/views/time_axis.hpp"

namespace visor {
namespace {

constexpr float enlarged_share = 0.7F;
constexpr float side_width = 450;
constexpr std::string_view zone_tab = "Selected zone";

// The first, if the layout names one that this recording lacks. Ctrl+Tab steps on from it.
std::size_t open_tab(std::span<const Tab> tabs, Layout& layout) {
    const auto named = std::ranges::find(tabs, layout.tab, &Tab::label);
    std::size_t open = named == tabs.end() ? 0 : named - tabs.begin();
    if (ImGui::GetIO().KeyCtrl && ImGui::IsKeyPressed(ImGuiKey_Tab)) {
        open = (open + (ImGui::GetIO().KeyShift ? tabs.size() - 1 : 1)) % tabs.size();
        layout.tab = tabs[open].label;
    }
    return open;
}

}  // namespace

TabbedPanel::TabbedPanel(QueryThread& thread)
    : run_(thread),
      scope_(thread),
      cpu_(thread, false),
      gpu_(thread, true),
      analysis_(thread),
      locks_(thread),
      memory_(thread),
      jobs_(thread),
      totals_(thread),
      messages_(thread),
      parameters_(thread),
      info_(thread),
      source_(thread) {}

void TabbedPanel::show_zone(Inspection& inspection, const ZoneDetails* zone) {
    if (ImGui::BeginChild("zone")) {
        if (zone) {
            put_zone_details(*zone, ImGui::GetContentRegionAvail().x);
            if (ImGui::Button("Zoom to it")) inspection.look_at(framed(zone->range));
            ImGui::SameLine();
            if (can_be_found(inspection, zone)) {
                if (ImGui::Button("Find all (G)")) analysis_.find_selected(inspection, *zone);
                ImGui::SameLine();
            }
            if (zone->has_file && ImGui::Button("Show source")) inspection.wants_source = true;
            same_line_if_room(px(100));
            if (!zone->origins.empty() && ImGui::Button("Show origin")) {
                inspection.look_at(framed(zone->whole_story()));
            }
        } else if (!inspection.zone) {
            put_wrapped_text("Click a zone for its time, location and text. F1 lists every key.", colors::dim_text);
        }
    }
    ImGui::EndChild();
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
    SiteId wanted{};
    if (inspection.highlighted != SiteId::none) {
        ImGui::SameLine();
        if (ImGui::Button("Find it (G)")) wanted = inspection.highlighted;
    }
    if (const SiteId site = table.show(inspection, filter_.data()); site != SiteId::none) wanted = site;
    if (wanted != SiteId::none) analysis_.find_site(inspection, wanted, &table == &gpu_);
}

std::vector<Tab> TabbedPanel::list_tabs(Inspection& inspection, const ZoneDetails* selected, const HotkeyNames& keys) {
    std::vector<Tab> tabs;
    const auto add = [&](std::string_view label, std::function<void()> show) -> Tab& {
        return tabs.emplace_back(Tab{label, std::move(show)});
    };
    add("CPU zones", [&] { show_statistics(cpu_, inspection); });
    add("GPU zones", [&] { show_statistics(gpu_, inspection); });
    // It is among the first once it has something to show.
    const bool is_sampled = inspection.snapshot->lists.contains(BlockType::sampling);
    if (is_sampled) analysis_.add_sample_tabs(tabs, inspection, scope_);
    analysis_.add_tabs(tabs, inspection, scope_, selected);
    run_.add_tabs(tabs, inspection, scope_);
    // With nothing selected, the room beside them is better spent on their names.
    const float two_tables_width = inspection.zone ? 0 : 1200;
    Tab& locks = add("Locks", [&] {
        scope_.show(inspection);
        locks_.show(inspection);
    });
    locks.least_width = two_tables_width;
    locks.starts_group = true;
    add("Memory", [&] {
        memory_.show_choices(*inspection.snapshot);
        show_scope_after_controls(inspection);
        memory_.show(inspection);
    });
    add("Jobs", [&] {
        scope_.show(inspection);
        jobs_.show(inspection);
    }).least_width = two_tables_width;
    if (!inspection.snapshot->streams(BlockType::totals).empty()) {
        add("Totals", [&] {
            scope_.show(inspection);
            totals_.show(inspection);
        });
    }
    add("Messages", [&] {
        messages_.show_search(*inspection.snapshot, std::exchange(focuses_filter_, false));
        show_scope_after_controls(inspection);
        messages_.show(inspection);
    });
    add(source_tab, [&] { source_.show(inspection); }).starts_group = true;
    add("Annotations", [&] { show_note_list(inspection); }).count = inspection.workspace.notes.size();
    add("Parameters", [&] { parameters_.show(inspection.snapshot, changes_); });
    add("Info", [&] { info_.show(inspection.snapshot); });
    const bool has_room = ImGui::GetIO().DisplaySize.x >= px(1360) ||
                          inspection.workspace.layout.tab == SamplesTab::label || !inspection.symbols.empty();
    if (!is_sampled && has_room) analysis_.add_sample_tabs(tabs, inspection, scope_);
    add("Help", [&] { show_help(keys); }).least_width = 1840;
    return tabs;
}

void TabbedPanel::show_size_button(Rect& strip, Layout& layout) {
    const bool is_enlarged = layout.panel_share >= enlarged_share;
    const Rect button = strip.cut_right(px(24));
    ImGui::SetCursorScreenPos(button.min());
    ImGui::PushStyleColor(ImGuiCol_Button, 0);
    const bool clicked = ImGui::ArrowButton("size", is_enlarged ? ImGuiDir_Down : ImGuiDir_Up);
    ImGui::PopStyleColor();
    ImGui::SetItemTooltip("%s the panel (Ctrl+E)", is_enlarged ? "Shrink" : "Enlarge");
    if (!clicked && !ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_E)) return;
    if (!is_enlarged) usual_share_ = layout.panel_share;
    layout.panel_share = is_enlarged ? usual_share_ : enlarged_share;
}

void TabbedPanel::show(Rect rect, Inspection& inspection, const ZoneDetails* selected, const HotkeyNames& keys) {
    Layout& layout = inspection.workspace.layout;
    if (!wanted_.empty()) layout.tab = std::exchange(wanted_, {});
    if (layout.tab == CompareTab::label && std::exchange(focuses_filter_, false)) analysis_.focus_compare_filter();
    if (focuses_filter_ && layout.tab != "GPU zones" && layout.tab != "Messages") layout.tab = "CPU zones";
    source_.follow(inspection, selected);
    std::vector<Tab> tabs = list_tabs(inspection, selected, keys);

    // Where there is room, the selected zone is beside the tabs and not one of them.
    const auto has_side = [&](const Tab& tab) {
        return rect.width() >= (side_width + tab.least_width) * display_scale();
    };
    const bool is_newly_selected = std::exchange(last_zone_, inspection.zone) != inspection.zone && inspection.zone;
    if (!has_side({})) {
        tabs.insert(tabs.end() - 1, {zone_tab, [&] { show_zone(inspection, selected); }});
        if (is_newly_selected && layout.tab != source_tab) layout.tab = zone_tab;
    }

    Rect strip = rect.cut_top(ImGui::GetFrameHeight());
    Canvas(*ImGui::GetWindowDrawList()).fill(rect.cut_top(px(4)).cut_top(1), colors::rule);
    show_size_button(strip, layout);
    const std::size_t was_open = open_tab(tabs, layout);
    const Tab& tab = tabs[put_tab_strip(strip, tabs, was_open)];
    if (&tab != &tabs[was_open]) layout.tab = tab.label;

    if (has_side(tab)) {
        Rect side = rect.cut_right(px(side_width));
        Canvas(*ImGui::GetWindowDrawList()).fill(side.between(side.left + px(8), side.left + px(8) + 1), colors::rule);
        side.cut_left(px(20));
        ImGui::SetCursorScreenPos(side.min());
        if (ImGui::BeginChild("side", side.max() - side.min())) show_zone(inspection, selected);
        ImGui::EndChild();
    }
    ImGui::SetCursorScreenPos(rect.min());
    if (ImGui::BeginChild("panel", rect.max() - rect.min(), 0, ImGuiWindowFlags_NoScrollbar)) {
        ImGui::PushID(tab.label.data(), tab.label.data() + tab.label.size());
        tab.show();
        ImGui::PopID();
    }
    ImGui::EndChild();
    analysis_.follow(inspection, selected);
    // What a tab selects must not replace that tab.
    last_zone_ = inspection.zone;
}

}  // namespace visor
