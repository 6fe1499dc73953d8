// How the game is doing now.
#pragma once

#include <stop_token>

#include "worker/queries/budgets.hpp"
#include "worker/queries/frames.hpp"

namespace visor {

// The frames of the newest `length` of time for which the GPU's work is in too, oldest first.
std::vector<FrameCost> complete_frames(const Snapshot& snapshot, SiteId set, Time length);

struct ZoneCost {
    SiteId site{};
    Time self = 0;  // per frame; per second if there are no frames
};

// Means over the last second of complete frames.
struct RecentPerformance {
    std::uint64_t frames = 0;
    Time frame = 0;
    Time cpu = 0;
    std::optional<Time> gpu;
    Time slowest_percent = 0;  // of the last 1,000 frames
    Time age = 0;              // how long ago the last of these frames ended
    Bound bound = Bound::unknown;
    std::vector<ZoneCost> cpu_zones;  // costliest first; waiting is not a cost
    std::vector<ZoneCost> gpu_zones;
};

RecentPerformance recent_performance(const Snapshot& snapshot, SiteId set, const std::stop_token& stop = {});

// The budgets that any of those frames exceeded, the furthest exceeded first.
std::vector<BudgetState> recent_overruns(const Snapshot& snapshot, SiteId set, const std::stop_token& stop = {});

// Whether recording is paused at the snapshot's end.
bool is_paused(const Snapshot& snapshot);

// Running totals of what Visor has cost, as of one snapshot.
struct OverheadSample {
    Time time = 0;
    Overhead overhead;
    Time reader_cpu = 0;  // of the thread that runs the queries
};

// In shares of one core.
struct OverheadRate {
    double background = 0;  // the collector and the reader
    double zones = 0;       // on the game's threads; an estimate from the count of zones
};

OverheadRate overhead_between(const OverheadSample& earlier, const OverheadSample& later);

}  // namespace visor
