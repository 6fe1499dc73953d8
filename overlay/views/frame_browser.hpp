// Inspect mode's graph of the frames near the view.
#pragma once

#include "overlay/views/frame_graph.hpp"
#include "overlay/views/history_bar.hpp"

namespace visor {

class FrameBrowser {
public:
    explicit FrameBrowser(QueryThread& thread);

    // In the current ImGui window.
    void show(Rect rect, Inspection& inspection, const Landmarks& landmarks, FramePicture& picture, bool shows_newest);

private:
    struct GraphQuestion {
        SnapshotPtr snapshot;
        Time middle = 0;
        std::size_t frames = 0;

        bool operator==(const GraphQuestion&) const = default;
    };

    static FrameGraph load_graph(const GraphQuestion& question, const QueryContext& context);
    void follow_view(const Inspection& inspection);

    Query<GraphQuestion, FrameGraph> graph_;
    Time graph_middle_ = 0;
    TimeRange followed_view_;
};

}  // namespace visor
