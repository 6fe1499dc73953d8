// Totals for each site, of the spans and the flows that lie wholly inside a range.
#pragma once

#include "worker/queries/statistics.hpp"

namespace visor {

struct FlowStatistics {
    SiteId site{};
    Summary queued;
    Summary ran;
};

// Greatest total first.
std::vector<FlowStatistics> flow_statistics(const Snapshot& snapshot, TimeRange range,
                                            const std::stop_token& stop = {});
std::vector<SiteStatistics> span_statistics(const Snapshot& snapshot, TimeRange range,
                                            const std::stop_token& stop = {});

}  // namespace visor
