// Where each row of a timeline goes, and what is under the mouse.
#pragma once

#include <set>

#include "overlay/views/time_axis.hpp"
#include "overlay/views/track_data.hpp"

namespace visor {

float lane_height();
// Of the column of names at the left of a timeline that is `width` wide.
float gutter_width(float width);

struct PlacedRow {
    const Row* row = nullptr;
    Rect rect;  // with the gutter and the header
    Rect body;  // the lanes alone
    std::size_t lanes = 0;

    Rect lane(std::size_t depth) const {
        const float top = body.top + static_cast<float>(depth) * lane_height();
        return {body.left, top, body.right, top + lane_height() - 1};
    }
};

inline const PlacedRow* find_row(std::span<const PlacedRow> rows, RowKey key) {
    const auto found = std::ranges::find_if(rows, [&](const PlacedRow& row) { return row.row->key == key; });
    return found == rows.end() ? nullptr : &*found;
}

// Where the name and then each fact of a GPU row's header go, wrapped to the width of `rect`.
std::vector<Rect> place_header(const Canvas& canvas, const Row& row, const Rect& rect);

struct LaneLimit {
    std::size_t leading = SIZE_MAX;
    std::size_t others = SIZE_MAX;
    std::size_t minor = SIZE_MAX;
    std::size_t minor_rows = SIZE_MAX;  // later ones are left out

    std::size_t of(const Row& row) const { return row.is_minor ? minor : row.is_leading ? leading : others; }
};

// Sets `limit.minor_rows` to as many as fit in what the other rows leave of `height`. Returns how many do not.
std::size_t ration_minor_rows(std::span<const PlacedRow> rows, float height, LaneLimit& limit);

// Remembers how deep each row has been, so that rows do not jump as the view changes.
class TrackLayout {
public:
    // A row keeps its depth for `memory` calls of note(). One that was empty for that long is left out if
    // it is beneath a track; so is a thread's or a minor one, unless `keeps_idle_threads`.
    TrackLayout(std::uint64_t memory, bool keeps_idle_threads)
        : memory_(memory), keeps_idle_threads_(keeps_idle_threads) {}

    // Call once with each new TrackData or view. A row beneath a track counts as empty if none of it is in view.
    void note(const TrackData& data, TimeRange view);
    // Leaves them out until they are noted again.
    void forget_rows_beneath_tracks();
    void toggle_collapsed(RowKey key);
    void unfold(RowKey key) { collapsed_.erase(key); }

    // From the top of `area` down, past its bottom if need be.
    std::vector<PlacedRow> place(const Canvas& canvas, const TrackData& data, const Rect& area,
                                 LaneLimit limit = {}) const;
    std::vector<PlacedRow> place(const Canvas& canvas, std::span<const Row* const> shown, const Rect& area,
                                 LaneLimit limit = {}) const;

private:
    struct Depth {
        std::size_t lanes = 0;
        std::uint64_t noted_at = 0;
    };

    std::uint64_t memory_;
    bool keeps_idle_threads_;
    std::uint64_t notes_ = 0;
    std::map<RowKey, Depth> depths_;
    std::set<RowKey> collapsed_;
};

// The pointers are into the TrackData. At most one of the last four is set.
struct TrackHit {
    const Row* row = nullptr;
    bool on_name = false;
    std::uint32_t depth = 0;
    const Bar* bar = nullptr;
    const Gap* gap = nullptr;
    const PlotSample* sample = nullptr;
    const MessageCluster* message = nullptr;

    // Null unless the bar is an activity's.
    ActivityPtr activity() const { return bar && !row->activities.empty() ? row->activities[bar->activity] : nullptr; }
};

TrackHit hit_test(std::span<const PlacedRow> rows, const TimeAxis& axis, ImVec2 point);

}  // namespace visor
