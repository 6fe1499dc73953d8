// For the comparison: the frames of one run, and how long each subject took in each of them.
#pragma once

#include <span>
#include <stop_token>

#include "worker/compare/run.hpp"

namespace visor::compare {

struct Sample {
    std::vector<Time> times;  // one for each frame
    bool is_cut = false;      // one of its zones lost its beginning or its end
};

// The run must outlive it. After a stop, the answers are incomplete.
class RunFrames {
public:
    // About 18 hours at 60 frames a second. Later frames are left out, which doubt_about() says.
    static constexpr std::size_t max_frames = 4'000'000;

    // With `as_one_frame`, the ranges together stand for one frame.
    RunFrames(const Run& run, bool as_one_frame, std::stop_token stop);

    std::size_t count() const { return as_one_frame_ ? std::min<std::size_t>(frames_.size(), 1) : frames_.size(); }

    // How many times measure() holds for each subject.
    std::size_t cells() const { return frames_.size(); }

    // Why figures of this kind cannot be trusted; empty if they can.
    std::string doubt_about(Subject::Kind kind) const;

    // By site, roughly the time in it per frame: enough to rank the zones, or the GPU zones.
    std::vector<double> weights(Subject::Kind kind) const;
    // The names of the other frame sets.
    std::vector<std::string> named_frames() const;

    // A sample for each. The subjects are distinct.
    std::vector<Sample> measure(std::span<const Subject> subjects) const;

private:
    std::vector<TimeRange> frames_of(SiteId set) const;
    bool touches(TimeRange range) const;
    std::size_t frames_with_gpu_results() const;

    const Run& run_;
    const Snapshot& snapshot_;
    bool as_one_frame_;
    std::stop_token stop_;
    SiteId set_;
    std::vector<TimeRange> ranges_;  // in order, and none touch
    std::vector<TimeRange> frames_;  // in order, and none overlap
};

}  // namespace visor::compare
