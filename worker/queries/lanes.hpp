// What to draw of a track: for each depth, no more strips than the pixels can show.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include "worker/history/snapshot.hpp"

namespace visor {

// One zone, or several neighbours that are too narrow to tell apart.
struct Strip {
    Time start = 0;
    Time end = 0;
    Time busy = 0;     // the sum of its zones' lengths
    Time longest = 0;  // the length of its longest zone
    std::uint32_t count = 1;
    SiteId site{};            // of its longest zone
    std::uint32_t color = 0;  // of a single zone whose annotation sets one
    ZoneState state = ZoneState::whole;
    std::shared_ptr<const std::string> name;  // of a single zone whose annotation sets one
};

using Lane = std::vector<Strip>;  // in order of time
using Lanes = std::vector<Lane>;  // by depth

// Keeps the lane indexes of recently viewed blocks, within a byte budget. For one thread at a time.
class LaneCache {
public:
    explicit LaneCache(std::size_t budget_bytes);
    ~LaneCache();
    LaneCache(const LaneCache&) = delete;
    LaneCache& operator=(const LaneCache&) = delete;

    std::size_t bytes() const;

    // Passes on each block's lanes in turn, with zones shorter than 2^level ns merged. It may use other cores.
    void visit(std::span<const Block* const> blocks, int level, const std::stop_token& stop,
               const std::function<void(const Lanes&)>& take);

private:
    struct Entries;
    std::unique_ptr<Entries> entries_;
};

// The strips that overlap `range`. Zones shorter than about `resolution`, which is typically two or
// three pixels, are merged; one that is four times as long never is. The first look at a stretch of
// history decodes blocks, which can take tens of milliseconds: call these off the render thread.
// A cancelled call returns part of the answer.
Lanes track_lanes(const Snapshot& snapshot, LaneCache& cache, TrackId track, TimeRange range, Time resolution,
                  const std::stop_token& stop = {});
// GPU zones that overlap without nesting go to deeper lanes.
Lanes gpu_lanes(const Snapshot& snapshot, LaneCache& cache, GpuContextId context, TimeRange range, Time resolution,
                const std::stop_token& stop = {});

}  // namespace visor
