// Frames, their statistics, and what limits them.
#pragma once

#include <span>
#include <vector>

#include "worker/history/snapshot.hpp"

namespace visor {

constexpr SiteId main_frames = SiteId::none;

// The sets that have frames. A set's name is its site's.
std::vector<SiteId> frame_sets(const Snapshot& snapshot);

// The ended frames that overlap `range`, oldest first, even if their detail is evicted. Of the oldest
// in a very long run only the slowest are left, and their numbers have holes.
std::vector<Frame> frame_times_in(const Snapshot& snapshot, SiteId set, TimeRange range);
// Those of them whose detail the snapshot knows in full.
std::vector<Frame> frames_in(const Snapshot& snapshot, SiteId set, TimeRange range);
// The newest `count` of them.
std::vector<Frame> latest_frames(const Snapshot& snapshot, SiteId set, std::size_t count);

struct FrameStatistics {
    std::uint64_t count = 0;
    Time mean = 0;
    Time p50 = 0;
    Time p99 = 0;
    Time max = 0;
    Time slowest_percent = 0;  // the mean of the slowest 1%, whose inverse is the "1% low"
};

FrameStatistics frame_statistics(std::span<const Frame> frames);

// Of all the frame times that a snapshot has.
struct RunStatistics {
    TimeRange range;
    FrameStatistics frames;
    // Old frames have been thinned. The count and the maximum are of all; the rest is of the later ones.
    bool estimated = false;
};

RunStatistics run_statistics(const Snapshot& snapshot, SiteId set);
// From the first frame time that the snapshot has, or its detail if that is earlier, to its end.
TimeRange run_range(const Snapshot& snapshot, SiteId set);

struct FrameCost {
    Frame frame;
    Time cpu = 0;  // its length less the waiting zones of the thread that ended it
    // For how long some GPU context ran work that was submitted in this frame. Empty if there is
    // none, or if more may still arrive.
    std::optional<Time> gpu;
    Time gpu_end = 0;      // when the last of that work ended
    bool complete = true;  // no more GPU work is expected for it
};

// `frames` are of one set, oldest first.
std::vector<FrameCost> frame_costs(const Snapshot& snapshot, std::span<const Frame> frames);

enum class Bound : std::uint8_t {
    unknown,  // no GPU times
    cpu,
    gpu,
    waiting,  // neither sets the pace, as under vsync or a frame limiter
    vsync,    // the same, where the layer has seen that the waits are Vulkan's and the presents wait for the display
};

Bound bound_by(std::span<const FrameCost> costs);

}  // namespace visor
