// The places in a run that one wants to go to, and what is left of the detail around them.
#pragma once

#include <stop_token>

#include "worker/history/snapshot.hpp"
#include "worker/model/activity.hpp"
#include "worker/model/facts.hpp"
#include "worker/model/hitch.hpp"

namespace visor {

// Each list is oldest first.
struct Landmarks {
    std::vector<Hitch> hitches;                  // with only their first cause, since there may be thousands
    std::vector<std::size_t> hitches_by_length;  // indices, shortest first
    std::vector<Bookmark> bookmarks;
    std::vector<Incident> incidents;

    // The index of the hitch whose frame this is.
    std::optional<std::size_t> hitch_at(TimeRange frame) const;
};

Landmarks find_landmarks(const Snapshot& snapshot, const std::stop_token& stop = {});

// Where the detail is known in full: the pinned islands, then the stretch that runs to the end. None touch.
std::vector<TimeRange> known_stretches(const Snapshot& snapshot);
// What lies before and between them.
std::vector<TimeRange> evicted_stretches(const Snapshot& snapshot);
// Whether any of the detail of `range` is known in full.
bool knows_part_of(const Snapshot& snapshot, TimeRange range);

// The frame's own image, or else the nearest within a second, since a game need not give one for each.
std::optional<FrameImage> image_near(const Snapshot& snapshot, TimeRange frame);

}  // namespace visor
