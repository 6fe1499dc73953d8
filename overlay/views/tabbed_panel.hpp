// The bottom of inspect mode: the tables, the selected zone and help.
#pragma once

#include <array>

#include "overlay/overlay.hpp"
#include "overlay/views/activity_tabs.hpp"
#include "overlay/views/fact_tabs.hpp"
#include "overlay/views/memory_tab.hpp"
#include "overlay/views/message_list.hpp"
#include "overlay/views/run_tabs.hpp"
#include "overlay/views/scope_line.hpp"
#include "overlay/views/statistics_table.hpp"
#include "overlay/views/zone_details.hpp"

namespace visor {

class TabbedPanel {
public:
    // To add one: an entry here, a member that shows it, and a line in show_tabs().
    enum class Tab : std::uint8_t { cpu, gpu, locks, memory, jobs, messages, parameters, info, zone, help };

    explicit TabbedPanel(QueryThread& thread);

    // In the current ImGui window. `selected` is the zone that `inspection` selects, if it is known yet.
    void show(Rect rect, Inspection& inspection, const ZoneDetails* selected, const HotkeyNames& keys);

    void open(Tab tab) { wanted_ = tab; }
    RunTabs& run_tabs() { return run_; }
    void open_help() { wanted_ = Tab::help; }
    void focus_filter();
    // Each is returned once.
    std::vector<ParameterChange> take_changes() { return std::exchange(changes_, {}); }

private:
    void show_tabs(Inspection& inspection, const ZoneDetails* selected, const HotkeyNames& keys, bool with_zone);
    void show_statistics(StatisticsTable& table, Inspection& inspection);
    void show_scope_after_controls(Inspection& inspection);

    RunTabs run_;
    ScopeLine scope_;
    StatisticsTable cpu_;
    StatisticsTable gpu_;
    LocksTab locks_;
    MemoryTab memory_;
    JobsTab jobs_;
    MessageList messages_;
    ParametersTab parameters_;
    InfoTab info_;
    std::vector<ParameterChange> changes_;
    std::array<char, 128> filter_{};
    bool focuses_filter_ = false;
    Tab current_ = Tab::cpu;
    std::optional<Tab> wanted_;
    std::optional<ZonePlace> last_zone_;
};

}  // namespace visor
