// A sortable table of what each site cost within the scope.
#pragma once

#include "overlay/views/inspection.hpp"
#include "worker/queries/site_list.hpp"

namespace visor {

class StatisticsTable {
public:
    StatisticsTable(QueryThread& thread, bool is_gpu);

    // Fills the rest of the current ImGui window. Returns the site whose row was double-clicked, or none.
    SiteId show(Inspection& inspection, std::string_view filter);

private:
    struct Question {
        SnapshotPtr snapshot;
        Scope scope;
        bool is_gpu = false;
        std::string filter;
        SiteColumn sorted_by = SiteColumn::total;
        bool descending = true;

        bool operator==(const Question&) const = default;
    };

    static std::vector<SiteStatistics> load(const Question& question, const QueryContext& context);
    std::string_view why_empty(const Question& question) const;

    bool is_gpu_;
    Query<Question, std::vector<SiteStatistics>> query_;
};

}  // namespace visor
