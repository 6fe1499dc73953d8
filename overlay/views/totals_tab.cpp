#include "overlay/views/totals_tab.hpp"

#include "worker/queries/totals.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr TableColumn total_columns[] = {
    {"Function"}, {"Location"}, {"Calls", 72}, {"Frames", 62}, {"Self", 62}, {"Total", 62}, {"Max self a frame", 110}};

}  // namespace

TotalsTab::TotalsTab(QueryThread& thread) : query_(thread, load, Overtaken::cancelled) {}

TableRows TotalsTab::load(const RangeQuestion& question, const QueryContext& /*context*/) {
    TableRows rows;
    for (const TotalStatistics& row : total_statistics(*question.snapshot, question.range)) {
        if (rows.size() == most_table_rows) break;
        const Site& site = question.snapshot->site(row.site);
        rows.push_back({{{site_name(site)},
                         {shown(site.file) + ":" + std::to_string(site.line)},
                         count_cell(row.calls),
                         count_cell(row.frames),
                         time_cell(row.self),
                         time_cell(row.total),
                         time_cell(row.most_self)}});
    }
    return rows;
}

void TotalsTab::show(Inspection& inspection) {
    put_answer(query_, RangeQuestion{inspection.snapshot, inspection.scoped()},
               [](const TableRows& rows) { put_table(total_columns, rows, "No frame in this range has totals."); });
}

}  // namespace visor
