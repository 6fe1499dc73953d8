// How the times of a set's frames are spread, and the worst of them.
#pragma once

#include <stop_token>

#include "worker/queries/frames.hpp"
#include "worker/queries/time_spread.hpp"

namespace visor {

enum class FrameMeasure : std::uint8_t { length, cpu, gpu };

std::optional<Time> measure_of(const FrameCost& cost, FrameMeasure measure);

struct FrameSurvey {
    SiteId set{};
    TimeRange range;
    FrameMeasure measure = FrameMeasure::length;  // that the histogram, the band and the worst go by
    std::optional<TimeRange> band;
    std::size_t bins = 100;
    std::size_t most_worst = 100;

    bool operator==(const FrameSurvey&) const = default;
};

struct FrameReport {
    struct Measured {
        TimeSpread spread;
        std::uint64_t over_budget = 0;
    };

    std::array<Measured, 3> measures;  // by FrameMeasure
    Time slowest_percent = 0;          // as in FrameStatistics
    TimeHistogram histogram;           // the frames in the band are the chosen ones
    std::vector<FrameCost> worst;      // in the band, worst first
};

// These two read a few thousand frames at a time, and throw FormatError if a file has over a million at one time.
// A cancelled call returns part of the answer.

// Of the frames that lie whole in the range and whose detail is known.
FrameReport survey_frames(const Snapshot& snapshot, const FrameSurvey& survey, const std::stop_token& stop = {});

// How many frames' worth of time the range covers. A frame that crosses one of its ends counts in part.
double frames_covered(const Snapshot& snapshot, SiteId set, TimeRange range, const std::stop_token& stop = {});

}  // namespace visor
