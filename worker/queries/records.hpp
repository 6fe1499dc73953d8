// The records of any kind that lie in a range, and the lists.
#pragma once

#include <stop_token>

#include "worker/blocks/records.hpp"
#include "worker/history/snapshot.hpp"

namespace visor {

// The blocks of a series of records can overlap, so the order of the calls is only roughly that of time.
template <typename Kind, typename Visit>
void visit_records(const Snapshot& snapshot, Series series, TimeRange range, Visit visit,
                   const std::stop_token& stop = {}) {
    const BlockList& blocks = snapshot.blocks(series);
    for (std::size_t index = 0; index < blocks.size() && !stop.stop_requested(); ++index) {
        if (!blocks[index]->range().overlaps(range)) continue;
        for (Kind& record : decode_records<Kind>(*blocks[index])) {
            if (range_of(record).overlaps(range)) visit(record);
        }
    }
}

// In order of start.
template <typename Kind>
std::vector<Kind> records_in(const Snapshot& snapshot, Series series, TimeRange range) {
    std::vector<Kind> records;
    visit_records<Kind>(snapshot, series, range, [&](Kind& record) { records.push_back(std::move(record)); });
    const auto start = [](const Kind& record) { return range_of(record).start; };
    if (!std::ranges::is_sorted(records, {}, start)) std::ranges::stable_sort(records, {}, start);
    return records;
}

// For the kinds that have one series, such as bookmarks and hitches.
template <typename Kind>
std::vector<Kind> records_in(const Snapshot& snapshot, TimeRange range) {
    return records_in<Kind>(snapshot, {block_type_of<Kind>()}, range);
}

// The tags, parameters, budgets, pools, host facts or incidents.
template <typename Kind>
std::vector<Kind> list_of(const Snapshot& snapshot) {
    const auto found = snapshot.lists.find(block_type_of<Kind>());
    return found != snapshot.lists.end() ? decode_records<Kind>(*found->second) : std::vector<Kind>();
}

// Of two that start together: whether they are one.
template <typename Kind>
bool same_interval(const Kind& a, const Kind& b) {
    if constexpr (requires { a.id; }) return a.id == b.id;
    if constexpr (requires { a.lock; }) return a.lock == b.lock && a.track == b.track;
    if constexpr (requires { a.fiber; }) return a.fiber == b.fiber;
    return true;
}

// Lock uses, spans, flows, fiber runs, sections or pauses: those that have ended, then those that are open.
template <typename Kind, typename Visit>
void visit_intervals(const Snapshot& snapshot, std::initializer_list<Series> all_series, TimeRange range, Visit visit,
                     const std::stop_token& stop = {}) {
    // The list can be older than the last block.
    std::vector<Kind> open = list_of<Kind>(snapshot);
    const auto visit_ended = [&](Kind& ended) {
        const auto first = std::ranges::lower_bound(open, ended.start, {}, &Kind::start);
        const auto end = std::ranges::upper_bound(open, ended.start, {}, &Kind::start);
        const auto listed = std::find_if(first, end, [&](const Kind& other) { return same_interval(other, ended); });
        if (listed != end) open.erase(listed);
        visit(ended);
    };
    for (const Series series : all_series) {
        visit_records<Kind>(snapshot, series, range, visit_ended, stop);
    }
    for (Kind& interval : open) {
        if (range_of(interval).overlaps(range)) visit(interval);
    }
}

// The same but for lock uses, in order of start.
template <typename Kind>
std::vector<Kind> intervals_in(const Snapshot& snapshot, TimeRange range) {
    std::vector<Kind> intervals;
    const auto add = [&](Kind& interval) { intervals.push_back(std::move(interval)); };
    visit_intervals<Kind>(snapshot, {{block_type_of<Kind>()}}, range, add);
    std::ranges::stable_sort(intervals, {}, &Kind::start);
    return intervals;
}

inline std::vector<SiteId> named_streams(const Snapshot& snapshot, BlockType type) {
    std::vector<SiteId> sites;
    for (const std::uint32_t stream : snapshot.streams(type)) {
        sites.push_back(SiteId{stream});
    }
    return sites;
}

}  // namespace visor
