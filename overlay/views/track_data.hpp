// All that a timeline draws of one range of time. It is made on the query thread and refers to no
// snapshot, so that the thread that draws only turns times into pixels.
#pragma once

#include <variant>

#include <imgui.h>

#include "overlay/views/query_thread.hpp"
#include "worker/model/activity.hpp"
#include "worker/queries/code_index.hpp"
#include "worker/queries/frame_search.hpp"
#include "worker/queries/gpu_schedule.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/plots.hpp"

namespace visor {

using Activity = std::variant<LockUse, Flow, FiberRun, Span, Section>;
using ActivityPtr = std::shared_ptr<const Activity>;

// A zone, a frame or an activity, or a crowd of them that are too narrow to tell apart.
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
    bool is_hollow = false;
    std::uint32_t activity = 0;  // in Row::activities, if the row has those

    TimeRange range() const { return {start, end}; }
};

enum class RowKind : std::uint8_t {
    frames,
    thread,
    gpu,
    plot,
    messages,
    sections,

    spans,
    fibers,
    jobs,
    locks,
    stack_costs,
    samples,
    schedule
};

// Whether its bars are no more than their labels, and so have no details.
constexpr bool has_plain_bars(RowKind kind) {
    return kind >= RowKind::stack_costs;
}

// Whether it belongs to the thread or fiber above it.
constexpr bool is_beneath_a_track(RowKind kind) {
    return kind >= RowKind::fibers;
}

struct RowKey {
    RowKind kind{};
    std::uint32_t id = 0;  // a SiteId for frames and plots, a hash for sections, else a TrackId or a GpuContextId

    auto operator<=>(const RowKey&) const = default;
};

// The row that it is beneath, or itself.
constexpr RowKey track_of(RowKey key) {
    return is_beneath_a_track(key.kind) ? RowKey{RowKind::thread, key.id} : key;
}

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
    std::vector<ActivityPtr> activities;
    std::vector<TimeRange> suspended;  // of a fiber, while it had a zone open
    Unit unit = Unit::none;
    bool is_minor = false;    // where room is short, it gets only what the others leave
    std::string layout_name;  // what Layout knows it by: "thread main", "thread pool #2/locks"
};

struct TrackData {
    TimeRange history;
    TimeRange range;  // these two are what it was asked for
    Time resolution = 1;
    std::vector<Row> rows;
    std::vector<std::string> labels;
    std::vector<Gap> gaps;  // those that belong to no one row
    std::vector<TimeRange> evicted;
    std::vector<Flow> arrows;
    GpuSchedule gpu_schedule;
    std::shared_ptr<const CodeIndex> code;  // held so that the next query need not decode it again
    bool is_partial = false;                // Effort::quick left something out
};

// Activities have no summaries, so a long range can take a second to decode. `quick` leaves out such kinds.
enum class Effort : std::uint8_t { quick, thorough };

TrackData load_tracks(const Snapshot& snapshot, TimeRange range, Time resolution, const QueryContext& context,
                      Effort effort = Effort::thorough);

std::string format_in_unit(double value, Unit unit);

// Joins the gaps, which are in order of start, that are less than `resolution` apart.
std::vector<Gap> merge_gaps(const std::vector<Gap>& gaps, Time resolution);

}  // namespace visor
