// Find zone: one site's histogram, percentiles, groups and worst zones.
#pragma once

#include "overlay/analysis/patient_query.hpp"
#include "overlay/analysis/widgets.hpp"
#include "overlay/views/scope_line.hpp"
#include "overlay/views/zone_details.hpp"
#include "worker/queries/find_zone.hpp"
#include "worker/queries/statistics.hpp"

namespace visor {

class FindZoneTab {
public:
    static constexpr std::string_view label = "Find zone";

    explicit FindZoneTab(QueryThread& thread);

    // These two bring the tab to the front.
    void open(Inspection& inspection, SiteId site, bool is_gpu);
    void open_search(Inspection& inspection);
    // Whether the selected zone is of another site, and was selected after that site was chosen.
    bool is_news(const Inspection& inspection, const ZoneDetails& selected) const;
    // Through the list of the worst.
    void step(int by) { step_ = by; }
    void cancel();

    // Fills the current ImGui window. `selected` may be null.
    void show(Inspection& inspection, ScopeLine& scope, const ZoneDetails* selected);

private:
    using Sites = std::vector<SiteStatistics>;

    bool shows(SiteId site, bool is_gpu) const { return search_.site == site && search_.scope.is_gpu == is_gpu; }
    void choose(const Inspection& inspection, SiteId site, bool is_gpu);
    void show_sites(const Inspection& inspection);
    void show_controls(Inspection& inspection, ScopeLine& scope);
    void show_findings(Inspection& inspection, const FoundZones& found, const ZoneDetails* selected);
    void show_spread(const Inspection& inspection, const FoundZones& found, const ZoneDetails* selected);
    void show_groups(const Snapshot& snapshot, const FoundZones& found);
    void show_worst(Inspection& inspection, const FoundZones& found);

    PatientQuery<std::string, Sites> sites_;
    PatientQuery<ZoneSearch, FoundZones> found_;
    std::array<char, 128> name_{};
    ZoneSearch search_;  // its scope has no range
    std::optional<ZonePlace> zone_at_choice_;
    HistogramChart chart_;
    bool focuses_name_ = false;
    bool takes_first_match_ = true;
    bool is_unchecked_ = false;  // whether the site is the CPU's or the GPU's
    int step_ = 0;
};

}  // namespace visor
