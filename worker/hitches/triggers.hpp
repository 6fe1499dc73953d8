// When captures are saved that nobody asked for just then: around hitches, and of a stall.
#pragma once

#include <deque>

#include "worker/model/basics.hpp"

namespace visor {

// Five at once, and then one for each ten seconds that pass.
class CaptureAllowance {
public:
    // Uses one up, if there is one.
    bool take(Time now);

private:
    Time spent_until_ = 0;
};

class HitchCaptures {
public:
    // Returns false if the hitch gets no capture, since there have been too many.
    bool add(TimeRange hitch, Time now);
    // The range of a capture that has seen enough of what followed its hitch by `now`.
    std::optional<TimeRange> take_due(Time now);

private:
    CaptureAllowance allowance_;
    std::deque<TimeRange> pending_;
};

class Watchdog {
public:
    explicit Watchdog(Time limit) : limit_(limit) {}

    // Call at each pass. Returns true once for each stall. `last_mark` is null while no frame is expected.
    bool notices_stall(std::optional<Time> last_mark, Time now);

private:
    const Time limit_;
    std::optional<Time> mark_;
    Time checked_at_ = 0;
    Time quiet_ = 0;
};

}  // namespace visor
