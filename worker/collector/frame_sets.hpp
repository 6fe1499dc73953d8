// Pairs frame marks, from any thread but in order of time, into frames.
#pragma once

#include <deque>
#include <map>

#include "worker/collector/pauses.hpp"
#include "worker/collector/zone_track.hpp"

namespace visor {

class FrameSets {
public:
    FrameSets(BlockBuilder& builder, MarkupReports& reports, const Pauses& pauses)
        : builder_(builder), reports_(reports), pauses_(pauses) {}

    void add(const FrameEvent& event, const ZoneTrack& track, Time time);
    // Marks were lost, so the frames that have begun would come out too long.
    void forget_open_frames();

    // The latest mark of the main frames, or of the first named set if the game marks only those.
    std::optional<Origin> last_mark() const;
    // A time within the main frame that is so many before the present one, if it is remembered.
    std::optional<Time> time_in_frame(std::uint32_t frames_ago, Time now) const;

private:
    struct Set {
        std::optional<Frame> open;  // its `waited` is the track's total at the start
        std::uint64_t count = 0;
        Origin last_mark;
        bool in_step = false;  // its last event was seen
    };

    void close(SiteId id, Set& set, const ZoneTrack& track, Time time);

    BlockBuilder& builder_;
    MarkupReports& reports_;
    const Pauses& pauses_;
    std::map<SiteId, Set> sets_;
    std::deque<Time> recent_middles_;  // of the main frames, newest first
    bool game_marks_frames_ = false;
};

}  // namespace visor
