// Finding frames in a long history.
#pragma once

#include <stop_token>

#include "worker/queries/frames.hpp"

namespace visor {

// The main frames, or the first named set if the game marks only those.
SiteId leading_frame_set(const Snapshot& snapshot);

// By more than the 5% that frames which keep up with a display still vary by.
constexpr bool is_over_budget(Time length, Time budget) {
    return length > budget + budget / 20;
}

// One frame, or several that start within one `resolution` of time.
struct FrameColumn {
    TimeRange range;
    Frame slowest;
    std::uint64_t count = 1;
};

// Of the frames whose detail is known, oldest first. A frame as long as `resolution` has a column to itself.
std::vector<FrameColumn> frame_columns(const Snapshot& snapshot, SiteId set, TimeRange range, Time resolution,
                                       const std::stop_token& stop = {});
// The same of all frame times. A column's count leaves out the frames that were thinned away.
std::vector<FrameColumn> frame_time_columns(const Snapshot& snapshot, SiteId set, TimeRange range, Time resolution,
                                            const std::stop_token& stop = {});

// Of those whose detail is known.
std::optional<Frame> slowest_frame(const Snapshot& snapshot, SiteId set, const std::stop_token& stop = {});

// `count` consecutive frame times, or all if there are fewer, with `time` as near their middle as can be.
std::vector<Frame> frames_around(const Snapshot& snapshot, SiteId set, Time time, std::size_t count);

// The nearest frame whose detail is known and that starts strictly after, or strictly before, `time`.
// With a budget, the nearest that is over it.
std::optional<Frame> frame_after(const Snapshot& snapshot, SiteId set, Time time, std::optional<Time> budget = {});
std::optional<Frame> frame_before(const Snapshot& snapshot, SiteId set, Time time, std::optional<Time> budget = {});

}  // namespace visor
