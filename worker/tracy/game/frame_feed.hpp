// Frames and their images, for a Tracy viewer.
#pragma once

#include <deque>

#include "worker/model/activity.hpp"
#include "worker/tracy/game/outlet.hpp"

namespace visor::tracy_wire {

class FrameFeed {
public:
    explicit FrameFeed(Outlet& out);

    // The viewer's main frames begin with two of its own, and one from here to the first that is added.
    OnDemand start() const { return {frames_before_, out_.ticks_of(joined_)}; }

    void add(SiteId set, const Frame& frame);
    void add(FrameImage image);
    // All frames that end by `time` have been added.
    void flush(Time time);

private:
    void mark(Time time);

    Outlet& out_;
    const Time joined_;
    std::uint64_t frames_before_ = 0;
    std::deque<Time> marks_;  // the latest
    std::uint64_t mark_count_ = 0;
    std::uint64_t pictured_ = 0;  // the count at the mark that began the last frame with an image
    std::deque<FrameImage> images_;
    std::map<SiteId, Time> named_ends_;
};

}  // namespace visor::tracy_wire
