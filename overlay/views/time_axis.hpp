// Time against pixels: placing, zooming, panning, and the ruler.
#pragma once

#include <algorithm>

#include "overlay/views/canvas.hpp"
#include "worker/queries/frames.hpp"

namespace visor {

// Three to six points of an axis that shows `length` in `points`, which are pixels at scale 1.
Time resolution_for(Time length, float points);

class TimeAxis {
public:
    TimeAxis() = default;
    TimeAxis(TimeRange range, const Rect& rect)
        : range_(range),
          left_(rect.left),
          width_(std::max(rect.width(), 1.0F)),
          pixels_per_ns_(width_ / static_cast<double>(std::max<Time>(range.length(), 1))) {}

    TimeRange range() const { return range_; }

    // A whole pixel, at most a little outside the axis. The origin is subtracted in integers, so
    // that nanoseconds stay apart hours into a recording.
    float x(Time time) const {
        const double offset = static_cast<double>(time - range_.start) * pixels_per_ns_;
        return left_ + static_cast<float>(static_cast<int>(std::clamp(offset, -4.0, width_ + 4.0)));
    }
    // The part of `row` that `range` covers, at least a pixel wide.
    Rect place(TimeRange range, const Rect& row) const {
        const float left = x(range.start);
        return row.between(left, std::max(left + 1, x(range.end)));
    }
    Time time(float x) const { return range_.start + length_of(x - left_); }
    Time length_of(float pixels) const { return static_cast<Time>(pixels / pixels_per_ns_); }

    // What to ask a query for: its resolution, and a range with room to pan in.
    // Both move in steps, so that most frames of a drag ask nothing new.
    Time resolution() const;
    TimeRange padded_range() const;

private:
    TimeRange range_;
    float left_ = 0;
    float width_ = 1;
    double pixels_per_ns_ = 1;
};

// `factor` is below 1 to zoom in. `pivot` stays where it is.
TimeRange zoomed(TimeRange view, double factor, Time pivot);
TimeRange shifted(TimeRange view, Time by);
// With a margin on both sides.
TimeRange framed(TimeRange subject);
// From the frame's start, with room for its GPU work. It is `previous` long if that suits, so that
// one frame can be compared with the next.
TimeRange frame_view(const FrameCost& cost, Time previous);
// No smaller than can be drawn, and not much outside `history`.
TimeRange confined(TimeRange view, TimeRange history);

// Ticks along `ruler`, continued as faint lines down to `grid_bottom`. They count from `anchor` if
// that is near, and else from a round time. Returns the time that they count from.
Time draw_ruler(const Canvas& canvas, const TimeAxis& axis, const Rect& ruler, float grid_bottom, Time anchor);

}  // namespace visor
