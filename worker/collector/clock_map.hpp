// Turns timer ticks into times, by interpolating between readings of the timer and the OS clock.
// Times therefore follow the OS clock with no drift, and no calibration delays the start.
#pragma once

#include "worker/blocks/tick_line.hpp"

namespace visor {

struct ClockSample {
    Ticks ticks{};
    OsTime os{};
};

ClockSample sample_clocks();

// The least time between two readings of the timer that differ. It takes some microseconds to find.
Time timer_resolution();

class ClockMap {
public:
    // `origin` is time 0.
    explicit ClockMap(ClockSample origin) : origin_(origin.os), anchor_(origin) {}

    // Makes the map right for the ticks since the previous sample. Returns false if the timer has
    // jumped against the OS clock, as it may when the machine sleeps.
    bool advance(ClockSample sample);

    Time now() const { return now_; }
    TickLine line(Ticks base) const;
    // Both are clamped to the recording so far.
    Time time_of(Ticks ticks) const;
    Time time_of(OsTime time) const;

private:
    OsTime origin_;
    ClockSample anchor_;
    double ns_per_tick_ = 1;
    bool rate_is_known_ = false;
    double rejected_rate_ = 0;
    Time now_ = 0;
};

}  // namespace visor
