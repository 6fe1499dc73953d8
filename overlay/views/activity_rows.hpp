// The rows of a timeline for locks, jobs, fibers, spans and sections. For the query thread.
#pragma once

#include "overlay/views/track_data.hpp"
#include "worker/queries/interval_lanes.hpp"

namespace visor {

// Each call appends to the rows of `data`.
class ActivityRows {
public:
    ActivityRows(const Snapshot& snapshot, TimeRange range, Time resolution, Effort effort, std::stop_token stop,
                 TrackData& data);

    void add_sections();
    void add_spans();

    bool has_any_on(TrackId track) const;
    // Adds `row`, which has the track's zones, and the rows that go beneath it.
    void add_track(const Track& track, Row row);

private:
    bool is_cheap(Series series, TimeRange range) const;
    bool affords(Series series);
    bool is_recorded(BlockType type) const;
    std::uint32_t label(std::string text);
    template <typename Kind, typename Style>
    Row& add_row(RowKey key, std::string name, const CrowdLanes<Kind>& lanes, Style style);
    void add_locks(TrackId track, bool is_leading);

    const Snapshot& snapshot_;
    TimeRange range_;
    Time resolution_;
    Effort effort_;
    std::stop_token stop_;
    TrackData& data_;
    std::map<std::string, std::uint32_t> labels_;
    bool has_quiet_locks_ = false;
    bool knows_fibers_ = false;
    LanesByTrack<LockUse> locks_;
    LanesByTrack<Flow> jobs_;
    LanesByTrack<FiberRun> fibers_;
};

std::string category_name(const Section& section);
std::string section_name(const Section& section);

ImU32 lock_color(const LockUse& use, bool is_wait);
// For what has a name and no site.
ImU32 name_color(const std::string& name);

}  // namespace visor
