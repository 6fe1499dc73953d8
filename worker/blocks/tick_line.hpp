// How one thread's words turn into times, for the stretch that the collector is reading.
#pragma once

#include "client/events.hpp"
#include "worker/model/basics.hpp"

namespace visor {

struct TickLine {
    Ticks base{};           // the thread's latest time base
    std::int64_t lead = 0;  // ticks from the anchor to `base`
    Time anchor = 0;
    double ns_per_tick = 1;

    // Not clamped: after a jump of the timer it can lie outside the recording.
    Time time_of(Word word) const {
        return anchor + static_cast<Time>(static_cast<double>(ticks_after(base, word) + lead) * ns_per_tick);
    }
};

}  // namespace visor
