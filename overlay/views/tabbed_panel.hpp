// The bottom of inspect mode: the tables, the selected zone and help.
#pragma once

#include <array>

#include "overlay/analysis/analysis_tabs.hpp"
#include "overlay/overlay.hpp"
#include "overlay/views/activity_tabs.hpp"
#include "overlay/views/fact_tabs.hpp"
#include "overlay/views/memory_tab.hpp"
#include "overlay/views/message_list.hpp"
#include "overlay/views/run_tabs.hpp"
#include "overlay/views/scope_line.hpp"
#include "overlay/views/source_view.hpp"
#include "overlay/views/statistics_table.hpp"
#include "overlay/views/tab_strip.hpp"
#include "overlay/views/totals_tab.hpp"
#include "overlay/views/zone_details.hpp"

namespace visor {

class TabbedPanel {
public:
    explicit TabbedPanel(QueryThread& thread);

    // In the current ImGui window. `selected` is the zone that `inspection` selects, if it is known yet.
    void show(Rect rect, Inspection& inspection, const ZoneDetails* selected, const HotkeyNames& keys);

    // By its label. A view that has the workspace sets Layout::tab instead.
    void open(std::string_view tab) { wanted_ = tab; }
    RunTabs& run_tabs() { return run_; }
    void open_help() { open("Help"); }
    void focus_filter() { focuses_filter_ = true; }
    void set_reaches_game(bool reaches) { parameters_.reaches_game = reaches; }
    // Each is returned once.
    std::vector<ParameterChange> take_changes() { return std::exchange(changes_, {}); }

private:
    // To add a tab: a member that shows it, and a line in here.
    std::vector<Tab> list_tabs(Inspection& inspection, const ZoneDetails* selected, const HotkeyNames& keys);
    void show_size_button(Rect& strip, Layout& layout);
    void show_statistics(StatisticsTable& table, Inspection& inspection);
    void show_zone(Inspection& inspection, const ZoneDetails* zone);
    void show_scope_after_controls(Inspection& inspection);

    RunTabs run_;
    ScopeLine scope_;
    StatisticsTable cpu_;
    StatisticsTable gpu_;
    AnalysisTabs analysis_;
    LocksTab locks_;
    MemoryTab memory_;
    JobsTab jobs_;
    TotalsTab totals_;
    MessageList messages_;
    ParametersTab parameters_;
    InfoTab info_;
    SourceView source_;
    std::vector<ParameterChange> changes_;
    std::array<char, 128> filter_{};
    bool focuses_filter_ = false;
    std::string wanted_;
    float usual_share_ = Layout().panel_share;  // from before it was enlarged
    std::optional<ZonePlace> last_zone_;
};

}  // namespace visor
