// A bar for each frame, with its CPU and GPU time, against the budget.
#pragma once

#include "overlay/views/canvas.hpp"
#include "worker/queries/frames.hpp"

namespace visor {

struct FrameGraph {
    std::vector<FrameCost> frames;  // oldest first
    Time budget = 1;
    Time ceiling = 1;           // the time at the top edge; the few frames above it are cut off
    std::vector<bool> evicted;  // for each frame: only its length is left
};

// For the query thread.
Time ceiling_for(std::span<const Frame> frames, Time budget);
// The first of the frames may have `known` costs, which saves decoding their GPU zones again.
FrameGraph load_frame_graph(const Snapshot& snapshot, std::span<const Frame> frames,
                            std::span<const FrameCost> known = {});

// The newest frame is at the right edge.
class FrameBars {
public:
    FrameBars(const FrameGraph& graph, const Rect& rect, float bar_width);

    static std::size_t capacity(const Rect& rect, float bar_width);

    // Those that fit.
    std::span<const FrameCost> frames() const { return frames_; }
    Rect column(std::size_t index) const;
    const FrameCost* frame_at(float x) const;

    // Also marks the frames that overlap `marked`.
    void draw(const Canvas& canvas, std::optional<TimeRange> marked = {}) const;

private:
    float y(Time length) const;
    void draw_bars(const Canvas& canvas) const;
    void draw_labels(const Canvas& canvas) const;

    const FrameGraph& graph_;
    Rect rect_;
    float bar_width_;
    std::span<const FrameCost> frames_;
};

}  // namespace visor
