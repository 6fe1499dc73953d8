// The statistics of a comparison: from times per frame to a verdict. docs/compare.md explains the method.
#pragma once

#include <cstdint>
#include <span>

#include "worker/model/basics.hpp"

namespace visor::compare {

// One run's figure, in nanoseconds.
struct Estimate {
    double value = 0;
    double variance = 0;  // of `value`, as far as the run's own frames can tell
};

// The fewest frames from which the percentile and its variance can be had.
std::size_t least_frames(double percentile);

// `times` are in the order of their frames, and are not empty. The percentile is by nearest rank, and reorders them.
Estimate mean_of(std::span<const Time> times);
Estimate percentile_of(std::span<Time> times, double percentile);

// B less A, in nanoseconds.
struct Change {
    double a = 0;
    double b = 0;
    double noise = 0;  // half the width of the 99% confidence interval

    double value() const { return b - a; }
    double low() const { return value() - noise; }
    double high() const { return value() + noise; }
};

// Each side has at least one run.
Change change_between(std::span<const Estimate> a, std::span<const Estimate> b);

// A change matters if it exceeds both.
struct Thresholds {
    double percent = 10;  // of A
    Time absolute = 0;

    double limit(const Change& change) const {
        return std::max(change.a * percent / 100, static_cast<double>(absolute));
    }
};

enum class Verdict : std::uint8_t { slower, inconclusive, not_slower, faster };

Verdict verdict_on(const Change& change, const Thresholds& thresholds);

}  // namespace visor::compare
