// For the queries: the records of a series that lie in a range.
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

inline std::vector<SiteId> named_streams(const Snapshot& snapshot, BlockType type) {
    std::vector<SiteId> sites;
    for (const std::uint32_t stream : snapshot.streams(type)) {
        sites.push_back(SiteId{stream});
    }
    return sites;
}

}  // namespace visor
