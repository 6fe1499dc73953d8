#include "worker/queries/jobs.hpp"

#include "worker/queries/records.hpp"

namespace visor {
namespace {

// `add` takes a site's entry and an interval; `total` gives what the entries are sorted by.
template <typename Kind, typename Entry>
std::vector<Entry> by_site(const Snapshot& snapshot, TimeRange range, const std::stop_token& stop, auto add,
                           auto total) {
    std::map<SiteId, Entry> sites;
    const auto visit = [&](const Kind& interval) {
        if (interval.state != ZoneState::whole || !range.contains(range_of(interval))) return;
        add(sites.try_emplace(interval.site, Entry{interval.site}).first->second, interval);
    };
    visit_records<Kind>(snapshot, {block_type_of<Kind>()}, range, visit, stop);
    std::vector<Entry> list;
    list.reserve(sites.size());
    for (const auto& [site, entry] : sites) {
        list.push_back(entry);
    }
    std::ranges::stable_sort(list, std::greater(), total);
    return list;
}

}  // namespace

std::vector<FlowStatistics> flow_statistics(const Snapshot& snapshot, TimeRange range, const std::stop_token& stop) {
    const auto add = [](FlowStatistics& entry, const Flow& flow) {
        entry.queued.add(flow.began - flow.start, flow.began - flow.start);
        entry.ran.add(flow.end - flow.began, flow.end - flow.began);
    };
    return by_site<Flow, FlowStatistics>(snapshot, range, stop, add,
                                         [](const FlowStatistics& entry) { return entry.ran.total; });
}

std::vector<SiteStatistics> span_statistics(const Snapshot& snapshot, TimeRange range, const std::stop_token& stop) {
    const auto add = [](SiteStatistics& entry, const Span& span) {
        entry.summary.add(span.end - span.start, span.end - span.start);
    };
    return by_site<Span, SiteStatistics>(snapshot, range, stop, add,
                                         [](const SiteStatistics& entry) { return entry.summary.total; });
}

}  // namespace visor
