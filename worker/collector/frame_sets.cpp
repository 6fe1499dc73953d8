#include "worker/collector/frame_sets.hpp"

namespace visor {

void FrameSets::add(const FrameEvent& event, const ZoneTrack& track, Time time) {
    using Kind = FrameEvent::Kind;
    Set& set = sets_[event.set];
    if (event.kind == Kind::inferred_mark) {
        if (game_marks_frames_) return;
    } else if (event.set == SiteId::none && !game_marks_frames_) {
        game_marks_frames_ = true;
        // From a present to the game's mark just after it is no frame.
        set.open.reset();
        set.in_step = false;
    }
    if (pauses_.overlap({set.last_mark.time, time})) {
        set.open.reset();
        set.in_step = false;
    }
    set.last_mark = {track.id(), SiteId::none, time};

    if (event.kind == Kind::begin && set.open) {
        reports_.report(Fault::missing_frame_end, event.set, track.id(), time);
    } else if (event.kind == Kind::end && !set.open && set.in_step) {
        reports_.report(Fault::stray_frame_end, event.set, track.id(), time);
    } else if (set.open) {
        close(event.set, set, track, time);
    }
    set.open.reset();
    if (event.kind != Kind::end) set.open = Frame{0, time, time, track.waited(), track.id()};
    set.in_step = true;
}

void FrameSets::close(SiteId id, Set& set, const ZoneTrack& track, Time time) {
    const Frame& open = *set.open;
    const Time end = std::max(time, open.start);
    const Time waited = open.track == track.id() ? std::min(track.waited() - open.waited, end - open.start) : 0;
    builder_.add(id, Frame{++set.count, open.start, end, waited, track.id()});
    if (id != SiteId::none) return;
    recent_middles_.push_front((open.start + end) / 2);
    if (recent_middles_.size() > 15) recent_middles_.pop_back();
}

std::optional<Origin> FrameSets::last_mark() const {
    return sets_.empty() ? std::nullopt : std::optional(sets_.begin()->second.last_mark);
}

std::optional<Time> FrameSets::time_in_frame(std::uint32_t frames_ago, Time now) const {
    if (frames_ago > recent_middles_.size()) return std::nullopt;
    return frames_ago == 0 ? now : recent_middles_[frames_ago - 1];
}

void FrameSets::forget_open_frames() {
    for (auto& [id, set] : sets_) {
        set.open.reset();
        set.in_step = false;
    }
}

}  // namespace visor
