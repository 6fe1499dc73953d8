// The stretches around hitches that outlive eviction, and which of them goes when there are too many.
#pragma once

#include "worker/model/basics.hpp"

namespace visor {

class Pins {
public:
    static constexpr std::size_t max_count = 64;

    // `severity` is how many times longer than a typical frame the hitch was.
    void add(TimeRange range, double severity);
    void remove(TimeRange range);

    // In order of start.
    const std::vector<TimeRange>& ranges() const { return ranges_; }
    bool overlap(TimeRange range) const;

    // Among those that start by `time`, of which there must be one. A burst of hitches, such as a
    // loading screen's, gives up its mildest first. Otherwise age counts as well as severity.
    TimeRange least_worth_keeping(Time time) const;

private:
    std::vector<TimeRange> ranges_;
    std::vector<double> severities_;
};

}  // namespace visor
