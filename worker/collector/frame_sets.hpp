// Pairs frame marks, from any thread but in order of time, into frames.
#pragma once

#include <map>

#include "worker/collector/zone_track.hpp"

namespace visor {

class FrameSets {
public:
    FrameSets(BlockBuilder& builder, MarkupReports& reports) : builder_(builder), reports_(reports) {}

    void add(const FrameEvent& event, const ZoneTrack& track, Time time);
    // Marks were lost, so the frames that have begun would come out too long.
    void forget_open_frames();

private:
    struct Set {
        std::optional<Frame> open;  // its `waited` is the track's total at the start
        std::uint64_t count = 0;
        bool in_step = false;  // its last event was seen
    };

    void close(SiteId id, Set& set, const ZoneTrack& track, Time time);

    BlockBuilder& builder_;
    MarkupReports& reports_;
    std::map<SiteId, Set> sets_;
    bool game_marks_frames_ = false;
};

}  // namespace visor
