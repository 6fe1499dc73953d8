// What to draw of lock uses, jobs, fiber runs, spans and sections: in lanes, and no more than the pixels can show.
// Each decodes every block in the range. A cancelled call returns part of the answer.
#pragma once

#include <stop_token>

#include "worker/history/snapshot.hpp"
#include "worker/model/activity.hpp"

namespace visor {

// One interval, or several that are too narrow to tell apart or too many for the lanes.
template <typename Kind>
struct Crowd {
    TimeRange range;
    Time busy = 0;  // the sum of their lengths
    std::uint64_t count = 1;
    Kind chief;  // the longest; of lock uses, the one that waited longest
};

// A lane is in order of time and has no overlaps. An interval as long as the resolution is merged
// with others only in the last lane, and only if there are `most_interval_lanes`.
template <typename Kind>
using CrowdLanes = std::vector<std::vector<Crowd<Kind>>>;
template <typename Kind>
using LanesByTrack = std::map<TrackId, CrowdLanes<Kind>>;

constexpr std::size_t most_interval_lanes = 12;

// How many records a query of this range has to decode. Reads only headers.
std::uint64_t records_to_decode(const Snapshot& snapshot, Series series, TimeRange range);

LanesByTrack<LockUse> lock_lanes(const Snapshot& snapshot, TimeRange range, Time resolution, bool only_contended,
                                 const std::stop_token& stop = {});

struct JobLanes {
    static constexpr std::size_t few = 64;

    LanesByTrack<Flow> runs;  // without their time in the queue
    // The jobs whose time in the queue overlaps the range and is over. Empty if they are more than `few`.
    std::vector<Flow> dequeued;
};

JobLanes job_lanes(const Snapshot& snapshot, TimeRange range, Time resolution, const std::stop_token& stop = {});

// Each run is there twice: under its thread and under its fiber.
LanesByTrack<FiberRun> fiber_lanes(const Snapshot& snapshot, TimeRange range, Time resolution,
                                   const std::stop_token& stop = {});
// The parts of `range` that none of a fiber's `runs` covers.
std::vector<TimeRange> suspensions(const CrowdLanes<FiberRun>& runs, TimeRange range);

CrowdLanes<Span> span_lanes(const Snapshot& snapshot, TimeRange range, Time resolution,
                            const std::stop_token& stop = {});

// By category. It also has those, with no lanes, whose sections in `categories_from` all lie outside `range`.
std::map<std::string, CrowdLanes<Section>> section_lanes(const Snapshot& snapshot, TimeRange range, Time resolution,
                                                         TimeRange categories_from, const std::stop_token& stop = {});

}  // namespace visor
