// The top of inspect mode: a strip with all of the history, and a graph of the frames near the view.
#pragma once

#include "overlay/views/frame_graph.hpp"
#include "overlay/views/inspection.hpp"

namespace visor {

class FrameBrowser {
public:
    explicit FrameBrowser(QueryThread& thread);

    // In the current ImGui window.
    void show_overview(Rect rect, Inspection& inspection);
    void show_graph(Rect rect, Inspection& inspection);

private:
    struct OverviewQuestion {
        SnapshotPtr snapshot;
        Time resolution = 1;

        bool operator==(const OverviewQuestion&) const = default;
    };
    struct Overview {
        std::vector<FrameColumn> columns;
        std::vector<Gap> gaps;
        Time ceiling = 1;
    };
    struct GraphQuestion {
        SnapshotPtr snapshot;
        Time middle = 0;
        std::size_t frames = 0;

        bool operator==(const GraphQuestion&) const = default;
    };

    static Overview load_overview(const OverviewQuestion& question, const QueryContext& context);
    static FrameGraph load_graph(const GraphQuestion& question, const QueryContext& context);
    void follow_view(const Inspection& inspection);

    Query<OverviewQuestion, Overview> overview_;
    Query<GraphQuestion, FrameGraph> graph_;
    Time graph_middle_ = 0;
    TimeRange followed_view_;
    bool dragged_ = false;
};

}  // namespace visor
