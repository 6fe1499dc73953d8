// The panel's tabs that dig into many zones or frames at once, and the ways into Find zone.
#pragma once

#include "overlay/analysis/call_tabs.hpp"
#include "overlay/analysis/compare_tab.hpp"
#include "overlay/analysis/find_zone_tab.hpp"
#include "overlay/analysis/frame_stats_tab.hpp"
#include "overlay/analysis/samples_tab.hpp"
#include "overlay/analysis/symbol_tab.hpp"
#include "overlay/views/tab_strip.hpp"
#include "overlay/views/zone_details.hpp"

namespace visor {

class AnalysisTabs {
public:
    explicit AnalysisTabs(QueryThread& thread)
        : find_(thread), calls_(thread), frames_(thread), compare_(thread), samples_(thread), symbol_(thread) {}

    // `selected` is the zone that `inspection` selects, if it is known yet.
    void add_tabs(std::vector<Tab>& tabs, Inspection& inspection, ScopeLine& scope, const ZoneDetails* selected);
    void add_sample_tabs(std::vector<Tab>& tabs, Inspection& inspection, ScopeLine& scope);
    // Call in each frame, after the open tab has been shown.
    void follow(Inspection& inspection, const ZoneDetails* selected);

    void focus_compare_filter() { compare_.focus_filter(); }

    // These bring Find zone to the front.
    void find_site(Inspection& inspection, SiteId site, bool is_gpu) { find_.open(inspection, site, is_gpu); }
    void find_selected(Inspection& inspection, const ZoneDetails& selected);

private:
    FindZoneTab find_;
    CallTabs calls_;
    FrameStatsTab frames_;
    CompareTab compare_;
    SamplesTab samples_;
    SymbolTab symbol_;
    SiteId pointed_at_{};  // in the flame graph or the call tree, in this frame
};

// Whether it is a CPU or GPU zone, and not a lock's use, a job or the like.
bool can_be_found(const Inspection& inspection, const ZoneDetails* selected);

}  // namespace visor
