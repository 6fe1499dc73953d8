#include "worker/queries/plots.hpp"

#include <cmath>

#include "worker/queries/records.hpp"

namespace visor {
namespace {

// The range, widened to the nearest block's edge on each side, where there is sure to be a point.
TimeRange with_neighbours(const BlockList& blocks, TimeRange range) {
    TimeRange wider{-1, max_time + 1};
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        for (const Time point : {blocks[index]->range().start, blocks[index]->range().end}) {
            if (point < range.start) wider.start = std::max(wider.start, point);
            if (point > range.end) wider.end = std::min(wider.end, point);
        }
    }
    return wider;
}

PlotSample sample_of(const PlotPoint& point) {
    const double finite = std::isfinite(point.value) ? point.value : std::nan("");
    return {point.time, point.value, finite, finite};
}

// fmin and fmax pass over a NaN.
void merge(PlotSample& into, const PlotSample& sample) {
    if (sample.time >= into.time) {
        into.time = sample.time;
        into.last = sample.last;
    }
    into.min = std::fmin(into.min, sample.min);
    into.max = std::fmax(into.max, sample.max);
    ++into.count;
}

}  // namespace

std::vector<SiteId> plots(const Snapshot& snapshot) {
    return named_streams(snapshot, BlockType::plot);
}

PlotCurve plot_curve(const Snapshot& snapshot, SiteId plot, TimeRange range, Time resolution,
                     const std::stop_token& stop) {
    const Series series{BlockType::plot, raw(plot)};
    constexpr Time before = -1;
    constexpr Time after = max_time + 1;
    std::map<Time, PlotSample> cells;
    const auto add = [&](const PlotPoint& point) {
        const Time cell = point.time < range.start ? before
                          : point.time > range.end ? after
                                                   : point.time / std::max<Time>(resolution, 1);
        const auto [entry, is_new] = cells.try_emplace(cell, sample_of(point));
        if (is_new) return;
        if (cell != before && cell != after) {
            merge(entry->second, sample_of(point));
        } else if ((cell == before) == (point.time >= entry->second.time)) {
            entry->second = sample_of(point);
        }
    };
    visit_records<PlotPoint>(snapshot, series, with_neighbours(snapshot.blocks(series), range), add, stop);

    PlotCurve curve{{}, std::nan(""), std::nan("")};
    for (const auto& [cell, sample] : cells) {
        curve.samples.push_back(sample);
        curve.min = std::fmin(curve.min, sample.min);
        curve.max = std::fmax(curve.max, sample.max);
    }
    if (std::isnan(curve.min)) curve.min = curve.max = 0;
    return curve;
}

}  // namespace visor
