#include "worker/queries/totals.hpp"

#include <fmt/format.h>

#include "worker/queries/records.hpp"
#include "worker/wording/explanation.hpp"
#include "worker/wording/format.hpp"

namespace visor {

std::vector<TotalStatistics> total_statistics(const Snapshot& snapshot, TimeRange range) {
    std::map<SiteId, TotalStatistics> sites;
    visit_records<FrameTotal>(snapshot, {BlockType::totals}, range, [&](const FrameTotal& record) {
        TotalStatistics& row = sites.try_emplace(record.site, TotalStatistics{record.site}).first->second;
        ++row.frames;
        row.calls += record.calls;
        row.self = std::min(row.self + record.self, max_time);
        row.total = std::min(row.total + record.total, max_time);
        row.most_self = std::max(row.most_self, record.self);
    });
    std::vector<TotalStatistics> rows;
    rows.reserve(sites.size());
    for (const auto& site : sites) {
        rows.push_back(site.second);
    }
    std::ranges::stable_sort(rows, std::greater(), &TotalStatistics::self);
    return rows;
}

void name_grown_totals(const Snapshot& snapshot, Hitch& hitch) {
    if (hitch.causes.empty() || hitch.set != SiteId::none) return;
    Cause& cause = hitch.causes.front();
    if (cause.kind != Cause::Kind::zone && cause.kind != Cause::Kind::unmarked) return;
    std::vector<TotalStatistics> grown = total_statistics(snapshot, range_of(hitch));
    if (grown.empty()) return;

    // A function that is missing from an earlier frame took nothing in it.
    const TimeRange before{hitch.start - std::max(one_second, hitch.typical), hitch.start};
    const auto frames = std::ssize(records_in<Frame>(snapshot, {BlockType::frames}, {before.start, before.end - 1}));
    for (const TotalStatistics& earlier : total_statistics(snapshot, before)) {
        const auto same = std::ranges::find(grown, earlier.site, &TotalStatistics::site);
        if (same != grown.end()) same->self -= earlier.self / std::max<Time>(frames, 1);
    }
    std::ranges::stable_sort(grown, std::greater(), &TotalStatistics::self);
    std::vector<std::string> names;
    for (const TotalStatistics& row : grown) {
        if (row.self <= cause.excess() / 4 || names.size() == 3) break;
        names.push_back(shown(snapshot.site(row.site).name, 60) + " " + format_excess(row.self));
    }
    if (!names.empty()) cause.functions = fmt::to_string(fmt::join(names, ", "));
}

}  // namespace visor
