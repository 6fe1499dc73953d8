#include "client/gpu/clock.hpp"

#include <algorithm>
#include <cmath>

namespace visor::gpu {
namespace {

constexpr std::int64_t second = 1'000'000'000;

// Two crystals differ by up to 100 ppm, and drivers round the period.
constexpr double unmeasured_drift = 200e-6;
// A measured rate still moves, with temperature and as the OS steers its clock.
constexpr double residual_drift = 10e-6;
// A rate further than this from the driver's means that one of the clocks jumped.
constexpr double credible_rate_error = 0.01;
constexpr std::int64_t longest_baseline = 30 * second;

// A calibration that misses the submits' bounds by less than this is imprecise rather than wrong.
constexpr std::int64_t contradiction_margin = 1'000'000;
// A wrong one is not caught by every submit, so trust returns only after a run of agreement.
constexpr std::int64_t probation = 10 * second;

// Keeps sums of times in range whatever the driver returns.
std::int64_t to_integer(double value) {
    constexpr double limit = 0x1p60;
    return std::llround(std::clamp(value, -limit, limit));
}

bool overlap(Clock::Bounds a, Clock::Bounds b, std::int64_t margin = 0) {
    return a.earliest <= b.latest + margin && b.earliest <= a.latest + margin;
}

std::int64_t width(Clock::Bounds bounds) {
    return bounds.latest - bounds.earliest;
}

}  // namespace

Clock::Clock(double period_ns, std::uint32_t valid_bits)
    : nominal_period_(period_ns),
      mask_(~std::uint64_t{0} >> (64 - valid_bits)),
      period_(period_ns),
      drift_(unmeasured_drift) {}

std::int64_t Clock::signed_ticks(std::uint64_t difference) const {
    difference &= mask_;
    return static_cast<std::int64_t>(difference > mask_ / 2 ? difference | ~mask_ : difference);
}

std::int64_t Clock::nanoseconds_between(std::uint64_t from, std::uint64_t to) const {
    return to_integer(static_cast<double>(signed_ticks(to - from)) * period_);
}

// The CPU's clock says how many times the counter has wrapped: `near` is roughly when it was read.
std::int64_t Clock::ticks_from(const Anchor& anchor, std::uint64_t timestamp, std::int64_t near) const {
    const auto expected =
        static_cast<std::uint64_t>(to_integer(static_cast<double>(near - anchor.when.earliest) / period_));
    return static_cast<std::int64_t>(expected + signed_ticks(timestamp - anchor.timestamp - expected));
}

Clock::Bounds Clock::predict(const Anchor& anchor, std::uint64_t timestamp, std::int64_t near, double drift) const {
    const double elapsed = static_cast<double>(ticks_from(anchor, timestamp, near)) * period_;
    const double error = std::abs(elapsed) * drift + period_;
    return {anchor.when.earliest + to_integer(elapsed - error), anchor.when.latest + to_integer(elapsed + error)};
}

void Clock::calibrate(std::uint64_t timestamp, Bounds when) {
    // Some drivers report success and write nothing.
    if (timestamp == 0) {
        contradicted_at_ = when.latest;
        return;
    }
    const Anchor reading{timestamp & mask_, when};
    if (calibrated_) {
        const Bounds expected = predict(*calibrated_, timestamp, when.earliest, drift_);
        // A thread that was preempted during the reading has learnt nothing new.
        if (overlap(expected, when) && width(when) > width(expected)) return;
        // Either a clock has jumped, or the rate was measured across a jump.
        if (!overlap(expected, when, contradiction_margin) && drift_ < unmeasured_drift) {
            baseline_.reset();
            period_ = nominal_period_;
            drift_ = unmeasured_drift;
        }
    }
    measure_rate(reading);
    calibrated_ = reading;
}

void Clock::measure_rate(const Anchor& reading) {
    if (!baseline_) baseline_ = reading;
    const std::int64_t span = reading.middle() - baseline_->middle();
    if (span < second) return;

    const auto ticks = static_cast<double>(ticks_from(*baseline_, reading.timestamp, reading.when.earliest));
    const double ratio = ticks * nominal_period_ / static_cast<double>(span);
    const double blur = static_cast<double>(width(reading.when) + width(baseline_->when)) / 2 + nominal_period_;
    const double drift = residual_drift + blur / static_cast<double>(span);
    const bool credible = std::abs(ratio - 1) < credible_rate_error;
    if (credible && drift < std::min(unmeasured_drift, 2 * drift_)) {
        period_ = nominal_period_ / ratio;
        drift_ = drift;
    }
    if (!credible || span > longest_baseline) baseline_ = reading;
}

void Clock::track_bounds(std::uint64_t timestamp, Bounds bounds) {
    if (inferred_) {
        const Bounds expected = predict(*inferred_, timestamp, bounds.earliest, unmeasured_drift);
        // Otherwise the GPU's clock has jumped, as after a suspend, and what was known is void.
        if (overlap(expected, bounds)) {
            const std::int64_t ticks = ticks_from(*inferred_, timestamp, bounds.earliest);
            if (ticks > 0 && static_cast<std::uint64_t>(ticks) > mask_ - inferred_->timestamp) wrapped_ = true;
            bounds = {std::max(bounds.earliest, expected.earliest), std::min(bounds.latest, expected.latest)};
        }
    }
    inferred_ = Anchor{timestamp & mask_, bounds};
}

Clock::Position Clock::place(std::uint64_t timestamp, Bounds bounds) {
    track_bounds(timestamp, bounds);
    if (calibrated_) {
        const Bounds expected = predict(*calibrated_, timestamp, bounds.earliest, drift_);
        if (!overlap(expected, bounds, contradiction_margin)) contradicted_at_ = bounds.latest;
        if (contradicted_at_ && bounds.latest - *contradicted_at_ > probation) contradicted_at_.reset();
        if (!contradicted_at_) {
            const std::int64_t middle = expected.earliest + width(expected) / 2;
            const std::int64_t time = std::clamp(middle, bounds.earliest, bounds.latest);
            return {time, std::max(width(expected) / 2, std::abs(time - middle))};
        }
    }
    // The lower bound is the tight one: an idle GPU starts within microseconds of a submit.
    return {inferred_->when.earliest, width(inferred_->when)};
}

void Clock::note_order(std::uint64_t earlier, std::uint64_t later) {
    if ((later & mask_) < (earlier & mask_)) wrapped_ = true;
}

GpuCalibration Clock::calibration() const {
    if (contradicted_at_) return GpuCalibration::rejected;
    return calibrated_ ? GpuCalibration::calibrated : GpuCalibration::estimated;
}

}  // namespace visor::gpu
