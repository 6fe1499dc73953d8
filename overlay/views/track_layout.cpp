#include "overlay/views/track_layout.hpp"

#include <cmath>

namespace visor {
namespace {

constexpr std::size_t plot_lanes = 2;

// The item nearest to `x`, if it is within `reach` pixels, since some are only one pixel wide.
template <typename Item, typename RangeOf>
const Item* nearest(const std::vector<Item>& items, const TimeAxis& axis, float x, float reach, RangeOf range_of) {
    const Item* best = nullptr;
    for (const Item& item : items) {
        const Rect rect = axis.place(range_of(item), {});
        if (rect.left > x + reach) break;
        const float distance = std::max({rect.left - x, x - (rect.right - 1), 0.0F});
        if (distance > reach) continue;
        reach = distance;
        best = &item;
    }
    return best;
}

bool has_any_in(const Row& row, TimeRange view) {
    const auto has_bar = [&](const std::vector<Bar>& bars) {
        const auto bar = std::ranges::partition_point(bars, [&](const Bar& early) { return early.end < view.start; });
        return bar != bars.end() && bar->start <= view.end;
    };
    return std::ranges::any_of(row.lanes, has_bar) ||
           std::ranges::any_of(row.suspended, [&](TimeRange range) { return range.overlaps(view); });
}

}  // namespace

float lane_height() {
    return px(18);
}

float gutter_width(float width) {
    return std::floor(std::clamp(width / 8, px(84), px(140)));
}

std::vector<Rect> place_header(const Canvas& canvas, const Row& row, const Rect& rect) {
    std::vector<Rect> places;
    ImVec2 pen = rect.min();
    const auto add = [&](const std::string& text) {
        const float width = std::min(canvas.width_of(text) + 1, rect.width());
        if (pen.x + width > rect.right) pen = {rect.left, pen.y + px(16)};
        places.push_back(Rect::at(pen, {width, px(16)}));
        pen.x += width + px(14);
    };
    add(row.name);
    std::ranges::for_each(row.facts, add);
    return places;
}

std::size_t ration_minor_rows(std::span<const PlacedRow> rows, float height, LaneLimit& limit) {
    for (const PlacedRow& placed : rows) {
        if (!placed.row->is_minor) height -= placed.rect.height();
    }
    limit.minor_rows = 0;
    std::size_t left_out = 0;
    for (const PlacedRow& placed : rows) {
        if (!placed.row->is_minor) continue;
        height -= placed.rect.height();
        ++(height >= 0 ? limit.minor_rows : left_out);
    }
    return left_out;
}

void TrackLayout::note(const TrackData& data, TimeRange view) {
    ++notes_;
    const bool forgets = memory_ != UINT64_MAX;
    if (forgets) std::erase_if(depths_, [&](const auto& entry) { return notes_ - entry.second.noted_at > memory_; });
    for (const Row& row : data.rows) {
        const bool has_marks = !row.gaps.empty() || !row.curve.samples.empty();
        const std::size_t lanes = std::max<std::size_t>(row.lanes.size(), has_marks ? 1 : 0);
        // Searching the lanes is the cost, and cannot change a depth that is never forgotten.
        const auto known = depths_.find(row.key);
        if (!forgets && known != depths_.end() && known->second.lanes >= lanes) continue;
        if (is_beneath_a_track(row.key.kind) && !has_any_in(row, view)) continue;
        if (lanes > 0 && lanes >= depths_[row.key].lanes) depths_[row.key] = {lanes, notes_};
    }
}

void TrackLayout::forget_rows_beneath_tracks() {
    std::erase_if(depths_, [](const auto& entry) { return is_beneath_a_track(entry.first.kind); });
}

void TrackLayout::toggle_collapsed(RowKey key) {
    if (collapsed_.erase(key) == 0) collapsed_.insert(key);
}

std::vector<PlacedRow> TrackLayout::place(const Canvas& canvas, const TrackData& data, const Rect& area,
                                          LaneLimit limit) const {
    std::vector<const Row*> all(data.rows.size());
    std::ranges::transform(data.rows, all.begin(), [](const Row& row) { return &row; });
    return place(canvas, all, area, limit);
}

std::vector<PlacedRow> TrackLayout::place(const Canvas& canvas, std::span<const Row* const> shown, const Rect& area,
                                          LaneLimit limit) const {
    const float padding = px(2);
    const float body_left = area.left + gutter_width(area.width());
    std::vector<PlacedRow> rows;
    rows.reserve(shown.size());
    float top = area.top;
    bool track_is_open = false;
    for (const Row* entry : shown) {
        const Row& row = *entry;
        const auto depth = depths_.find(row.key);
        const bool is_idle = depth == depths_.end();
        const bool is_beneath = is_beneath_a_track(row.key.kind);
        if (is_beneath && (is_idle || !track_is_open)) continue;
        const bool is_left_out = is_idle && (row.key.kind == RowKind::thread || row.is_minor) && !keeps_idle_threads_;
        if (!is_beneath) track_is_open = !is_left_out && !collapsed_.contains(row.key);
        if (is_left_out || (row.is_minor && limit.minor_rows == 0)) continue;
        if (row.is_minor) --limit.minor_rows;
        std::size_t lanes = is_idle ? 1 : std::min(depth->second.lanes, limit.of(row));
        if (row.key.kind == RowKind::plot) lanes = plot_lanes;
        if (collapsed_.contains(row.key)) lanes = 1;

        float body_top = is_beneath ? top : top + padding;
        if (row.key.kind == RowKind::gpu) {
            const Rect header{area.left + px(4), body_top, area.right, body_top};
            body_top = place_header(canvas.small(), row, header).back().bottom + 1;
        }
        const Rect body{body_left, body_top, area.right, body_top + static_cast<float>(lanes) * lane_height()};
        rows.push_back({&row, {area.left, top, area.right, body.bottom + padding}, body, lanes});
        top = body.bottom + padding;
    }
    return rows;
}

TrackHit hit_test(std::span<const PlacedRow> rows, const TimeAxis& axis, ImVec2 point) {
    const auto placed = std::ranges::find_if(rows, [&](const PlacedRow& at) { return at.rect.contains(point); });
    if (placed == rows.end()) return {};
    const Row& row = *placed->row;
    TrackHit hit{&row, point.x < placed->body.left};
    if (!placed->body.contains(point)) return hit;

    hit.depth = static_cast<std::uint32_t>((point.y - placed->body.top) / lane_height());
    hit.gap = nearest(row.gaps, axis, point.x, px(2), [](const Gap& gap) { return TimeRange{gap.start, gap.end}; });
    if (!hit.gap && hit.depth < row.lanes.size()) {
        hit.bar = nearest(row.lanes[hit.depth], axis, point.x, px(2), [](const Bar& bar) { return bar.range(); });
    }
    hit.message = nearest(row.messages, axis, point.x, px(8), [](const MessageCluster& cluster) {
        return TimeRange{cluster.gravest.time, cluster.gravest.time};
    });
    const auto after = std::ranges::upper_bound(row.curve.samples, axis.time(point.x + 1), {}, &PlotSample::time);
    if (after != row.curve.samples.begin()) hit.sample = &*(after - 1);
    return hit;
}

}  // namespace visor
