// Puts one queue's timestamps on the CPU's clock.
//
// Two sources say where a timestamp lies. Calibrations read both clocks together, and give the
// offset and the true rate. Submits bound it: work starts after its submit, and ends before its
// result is read. The bounds are always kept, to check calibrations and to stand in for them.
#pragma once

#include <cstdint>
#include <optional>

#include "client/gpu_events.hpp"

namespace visor::gpu {

class Clock {
public:
    // The times between which something must have happened.
    struct Bounds {
        std::int64_t earliest = 0;
        std::int64_t latest = 0;
    };

    struct Position {
        std::int64_t time = 0;
        std::int64_t accuracy_ns = 0;
    };

    Clock(double period_ns, std::uint32_t valid_bits);

    // The GPU's clock showed `timestamp` within `when`.
    void calibrate(std::uint64_t timestamp, Bounds when);

    // The time from one timestamp to another that is within half a wrap of it; negative if earlier.
    std::int64_t nanoseconds_between(std::uint64_t from, std::uint64_t to) const;

    // Where `timestamp` lies, given that it is within `bounds`. Never before `bounds.earliest`.
    Position place(std::uint64_t timestamp, Bounds bounds);

    // Notes a wrap if `later`, known to follow `earlier`, is the smaller number.
    void note_order(std::uint64_t earlier, std::uint64_t later);

    GpuCalibration calibration() const;
    bool wrapped() const { return wrapped_; }

private:
    struct Anchor {
        std::uint64_t timestamp = 0;
        Bounds when;

        std::int64_t middle() const { return when.earliest + (when.latest - when.earliest) / 2; }
    };

    std::int64_t signed_ticks(std::uint64_t difference) const;
    std::int64_t ticks_from(const Anchor& anchor, std::uint64_t timestamp, std::int64_t near) const;
    Bounds predict(const Anchor& anchor, std::uint64_t timestamp, std::int64_t near, double drift) const;
    void measure_rate(const Anchor& reading);
    void track_bounds(std::uint64_t timestamp, Bounds bounds);

    double nominal_period_;
    std::uint64_t mask_;
    double period_;
    double drift_;                      // bound on the relative error of period_
    std::optional<Anchor> calibrated_;  // the best recent calibration
    std::optional<Anchor> baseline_;    // an older one, to measure the rate against
    std::optional<Anchor> inferred_;    // from the submits alone
    std::optional<std::int64_t> contradicted_at_;
    bool wrapped_ = false;
};

}  // namespace visor::gpu
