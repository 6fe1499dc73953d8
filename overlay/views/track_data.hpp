// All that a timeline draws of one range of time. It is made on the query thread and refers to no
// snapshot, so that the thread that draws only turns times into pixels.
#pragma once

#include <imgui.h>

#include "overlay/views/query_thread.hpp"
#include "worker/queries/frame_search.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/plots.hpp"

namespace visor {

// A zone or a frame, or a crowd of them that are too narrow to tell apart.
struct Bar {
    Time start = 0;
    Time end = 0;
    Time busy = 0;
    Time longest = 0;
    std::uint64_t count = 1;
    SiteId site{};            // of the longest
    std::uint32_t label = 0;  // of the longest, in TrackData::labels
    ImU32 color = 0;
    ZoneState state = ZoneState::whole;

    TimeRange range() const { return {start, end}; }
};

enum class RowKind : std::uint8_t { frames, thread, gpu, plot, messages };

struct RowKey {
    RowKind kind{};
    std::uint32_t id = 0;  // a SiteId for frames and plots, else a TrackId or a GpuContextId

    auto operator<=>(const RowKey&) const = default;
};

// One track of the timeline.
struct Row {
    RowKey key;
    std::string name;
    bool is_leading = false;         // the thread that ends the frames, or a GPU context
    std::vector<std::string> facts;  // of a GPU context
    std::vector<std::vector<Bar>> lanes;
    std::vector<Gap> gaps;
    std::vector<FrameColumn> frames;  // one for each bar of a row of frames
    PlotCurve curve;
    std::vector<MessageCluster> messages;  // with their text made fit to show
};

struct TrackData {
    TimeRange history;
    std::vector<Row> rows;
    std::vector<std::string> labels;
    std::vector<Gap> gaps;  // those that belong to no one row
    std::vector<TimeRange> evicted;
};

TrackData load_tracks(const Snapshot& snapshot, TimeRange range, Time resolution, const QueryContext& context);

// Joins the gaps, which are in order of start, that are less than `resolution` apart.
std::vector<Gap> merge_gaps(const std::vector<Gap>& gaps, Time resolution);

}  // namespace visor
