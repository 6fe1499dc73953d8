// What an engine reports as sums for each frame, such as the time in each function of its scripts.
#pragma once

#include "worker/history/snapshot.hpp"
#include "worker/model/hitch.hpp"

namespace visor {

struct TotalStatistics {
    SiteId site{};
    std::uint64_t frames = 0;  // for which it was reported
    std::uint64_t calls = 0;
    Time self = 0;
    Time total = 0;
    Time most_self = 0;  // in one frame
};

// Of the frames whose middle is in the range. Greatest self time first.
std::vector<TotalStatistics> total_statistics(const Snapshot& snapshot, TimeRange range);

// Sets Cause::functions of the first cause, if some totals grew by much of the frame's excess.
void name_grown_totals(const Snapshot& snapshot, Hitch& hitch);

}  // namespace visor
