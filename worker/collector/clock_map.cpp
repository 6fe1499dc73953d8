#include "worker/collector/clock_map.hpp"

#include <algorithm>
#include <cmath>

#include "client/clock.hpp"

namespace visor {
namespace {

// Over less than this, the error of a sample would show in the rate.
constexpr Time least_interval = 1'000'000;
// A timer slower than 1 MHz is one that has stood still.
constexpr double max_ns_per_tick = 1000;

std::int64_t ticks_between(Ticks from, Ticks to) {
    return static_cast<std::int64_t>(raw(to) - raw(from));
}

bool agree(double rate, double other) {
    return std::abs(rate - other) <= other / 4;
}

}  // namespace

ClockSample sample_clocks() {
    ClockSample best;
    std::uint64_t narrowest = UINT64_MAX;
    // The thread may be interrupted between the reads.
    for (int attempt = 0; attempt < 3; ++attempt) {
        const Ticks before = read_ticks();
        const OsTime os = read_os_time();
        const std::uint64_t width = raw(read_ticks()) - raw(before);
        if (width > narrowest) continue;
        narrowest = width;
        best = {Ticks{raw(before) + width / 2}, os};
    }
    return best;
}

Time timer_resolution() {
    const ClockSample before = sample_clocks();
    std::uint64_t least = UINT64_MAX;
    Ticks last = read_ticks();
    for (int reading = 0; reading < 2000; ++reading) {
        const std::uint64_t step = raw(read_ticks()) - raw(last);
        if (step > 0) least = std::min(least, step);
        last = Ticks{raw(last) + step};
    }
    const ClockSample after = sample_clocks();
    const double share = static_cast<double>(least) / static_cast<double>(raw(after.ticks) - raw(before.ticks) + 1);
    return std::max<Time>(1, std::llround(std::min(share, 1.0) * static_cast<double>(raw(after.os) - raw(before.os))));
}

bool ClockMap::advance(ClockSample sample) {
    now_ = std::max(now_, raw(sample.os) - raw(origin_));
    const Time interval = raw(sample.os) - raw(anchor_.os);
    if (interval < least_interval && rate_is_known_) return true;

    const std::int64_t ticks = ticks_between(anchor_.ticks, sample.ticks);
    const double rate = ticks > 0 ? static_cast<double>(interval) / static_cast<double>(ticks) : 0;
    const bool possible = rate > 0 && rate <= max_ns_per_tick;
    // The same odd rate twice running is a new rate, as after a virtual machine has moved.
    const bool steady = possible && (!rate_is_known_ || agree(rate, ns_per_tick_) || agree(rate, rejected_rate_));
    if (steady) ns_per_tick_ = rate;
    rejected_rate_ = steady ? 0 : rate;
    rate_is_known_ = rate_is_known_ || (steady && interval >= least_interval);
    anchor_ = sample;
    return steady;
}

TickLine ClockMap::line(Ticks base) const {
    // Further than this, 13 days at 1 GHz, lies only a base from before a jump.
    constexpr std::int64_t reach = std::int64_t{1} << 50;
    return {base, std::clamp(ticks_between(anchor_.ticks, base), -reach, reach), raw(anchor_.os) - raw(origin_),
            ns_per_tick_};
}

Time ClockMap::time_of(Ticks ticks) const {
    return std::clamp<Time>(line(ticks).time_of(raw(ticks) << code_bits), 0, now_);
}

Time ClockMap::time_of(OsTime time) const {
    return std::clamp(raw(time), raw(origin_), raw(origin_) + now_) - raw(origin_);
}

}  // namespace visor
