// Plots, reduced to what the pixels can show.
#pragma once

#include <stop_token>
#include <vector>

#include "worker/history/snapshot.hpp"

namespace visor {

// One point, or several that are too close to tell apart.
struct PlotSample {
    Time time = 0;  // of its last point
    double last = 0;
    double min = 0;  // of its finite points; NaN if it has none
    double max = 0;
    std::uint32_t count = 1;
};

struct PlotCurve {
    std::vector<PlotSample> samples;
    double min = 0;  // of the finite values in `samples`; 0 if there are none
    double max = 0;
};

// A plot's name is its site's.
std::vector<SiteId> plots(const Snapshot& snapshot);

// The points in `range` and the nearest on either side, with those in one `resolution` merged.
PlotCurve plot_curve(const Snapshot& snapshot, SiteId plot, TimeRange range, Time resolution,
                     const std::stop_token& stop = {});

}  // namespace visor
