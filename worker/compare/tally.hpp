// For RunFrames: adds zones up by name and frame. On one track or context, a name's time never counts twice.
#pragma once

#include "worker/compare/run_frames.hpp"

namespace visor::compare {

struct Tally {
    const Snapshot& snapshot;
    std::span<const TimeRange> frames;  // in order; not empty
    std::span<const Subject> subjects;
    std::span<Sample> samples;  // one for each subject
    const std::stop_token& stop;
};

// Only a forged file has sums that need it.
inline Time capped_sum(Time a, Time b) {
    return std::min(a + b, max_time);
}

// Where the GPU's work for the frames can lie, as in frame_costs().
inline TimeRange gpu_reach(std::span<const TimeRange> frames) {
    return {frames.front().start - 100 * millisecond, frames.back().end + one_second};
}

// Each frame gets the part of a zone that lies within it.
void tally_zones(const Tally& tally);
// A zone goes to the frame that submitted it. False if no subject is a GPU zone.
bool tally_gpu_zones(const Tally& tally);

}  // namespace visor::compare
