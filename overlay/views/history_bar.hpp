// The strip at the top of inspect mode: every frame time of the run, with its hitches and bookmarks.
#pragma once

#include "overlay/views/frame_picture.hpp"
#include "overlay/views/run_tabs.hpp"
#include "overlay/views/time_axis.hpp"

namespace visor {

class HistoryBar {
public:
    explicit HistoryBar(QueryThread& thread) : overview_(thread, load, Overtaken::cancelled) {}

    // In the current ImGui window. Returns the index of a hitch that was clicked.
    std::optional<std::size_t> show(Rect rect, Inspection& inspection, const Landmarks& landmarks,
                                    FramePicture& picture);

private:
    class Axis;
    struct Question {
        SnapshotPtr snapshot;
        Time older_resolution = 1;
        Time resolution = 1;

        bool operator==(const Question&) const = default;
    };
    struct Overview {
        std::vector<FrameColumn> columns;
        std::vector<TimeRange> known;
        std::vector<Gap> gaps;
        std::vector<Time> hitches;  // these two are thinned to the resolution
        std::vector<Time> bookmarks;
        Time ceiling = 1;
    };

    static Overview load(const Question& question, const QueryContext& context);
    static void draw(const Canvas& canvas, const Axis& axis, const Overview& overview, const Inspection& inspection);

    Query<Question, Overview> overview_;
    bool dragged_ = false;
};

// For a tooltip: which frame it is, and why it was slow if it is a hitch.
void put_frame(const Snapshot& snapshot, const Landmarks& landmarks, const Frame& frame);

}  // namespace visor
