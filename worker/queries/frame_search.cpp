#include "worker/queries/frame_search.hpp"

#include <algorithm>

namespace visor {
namespace {

constexpr Time first_reach = 50'000'000;

// Searches go in slices, since hours of frames would not fit in memory at once.
Time longest_slice(TimeRange range) {
    return std::max<Time>(range.length() / 64, 10'000'000'000);
}

Time next_reach(const Snapshot& snapshot, Time reach) {
    return std::min(2 * reach, longest_slice(snapshot.range));
}

bool qualifies(const Frame& frame, std::optional<Time> budget) {
    return !budget || is_over_budget(frame.length(), *budget);
}

void add_frame(std::vector<FrameColumn>& columns, const Frame& frame, Time resolution) {
    const bool joins = !columns.empty() && frame.length() < resolution &&
                       columns.back().range.start / resolution == frame.start / resolution &&
                       columns.back().slowest.length() < resolution;
    if (!joins) {
        columns.push_back({{frame.start, frame.end}, frame});
        return;
    }
    FrameColumn& column = columns.back();
    column.range.end = frame.end;
    ++column.count;
    if (frame.length() > column.slowest.length()) column.slowest = frame;
}

}  // namespace

SiteId leading_frame_set(const Snapshot& snapshot) {
    const std::vector<SiteId> sets = frame_sets(snapshot);
    return sets.empty() ? main_frames : *std::min_element(sets.begin(), sets.end());
}

std::vector<FrameColumn> frame_columns(const Snapshot& snapshot, SiteId set, TimeRange range, Time resolution,
                                       const std::stop_token& stop) {
    range = {std::max(range.start, snapshot.range.start), std::min(range.end, snapshot.range.end)};
    const Time slice = longest_slice(range);
    std::vector<FrameColumn> columns;
    for (Time start = range.start; start <= range.end && !stop.stop_requested(); start += slice) {
        for (const Frame& frame : frames_in(snapshot, set, {start, std::min(start + slice - 1, range.end)})) {
            if (frame.start >= start || start == range.start) add_frame(columns, frame, std::max<Time>(resolution, 1));
        }
    }
    return columns;
}

std::optional<Frame> slowest_frame(const Snapshot& snapshot, SiteId set, const std::stop_token& stop) {
    const std::vector<FrameColumn> columns = frame_columns(snapshot, set, snapshot.range, max_time, stop);
    if (columns.empty()) return std::nullopt;
    return columns.front().slowest;
}

std::vector<Frame> frames_around(const Snapshot& snapshot, SiteId set, Time time, std::size_t count) {
    const auto wanted = static_cast<std::ptrdiff_t>(count);
    time = std::max(snapshot.range.start, std::min(time, snapshot.range.end));
    for (Time reach = first_reach;; reach *= 2) {
        const TimeRange range{time - reach, time + reach};
        const std::vector<Frame> frames = frames_in(snapshot, set, range);
        const std::ptrdiff_t before = std::ranges::upper_bound(frames, time, {}, &Frame::end) - frames.begin();
        if (before < wanted && range.start > snapshot.range.start) continue;
        if (std::ssize(frames) - before < wanted && range.end < snapshot.range.end) continue;
        const std::ptrdiff_t kept = std::min(wanted, std::ssize(frames));
        const auto first = frames.begin() + std::clamp<std::ptrdiff_t>(before - kept / 2, 0, std::ssize(frames) - kept);
        return {first, first + kept};
    }
}

std::optional<Frame> frame_after(const Snapshot& snapshot, SiteId set, Time time, std::optional<Time> budget) {
    time = std::max(time, snapshot.range.start - 1);
    for (Time reach = first_reach; time < snapshot.range.end; time += reach, reach = next_reach(snapshot, reach)) {
        for (const Frame& frame : frames_in(snapshot, set, {time, time + reach})) {
            if (frame.start > time && qualifies(frame, budget)) return frame;
        }
    }
    return std::nullopt;
}

std::optional<Frame> frame_before(const Snapshot& snapshot, SiteId set, Time time, std::optional<Time> budget) {
    time = std::min(time, snapshot.range.end + 1);
    for (Time reach = first_reach; time > snapshot.range.start; time -= reach, reach = next_reach(snapshot, reach)) {
        const std::vector<Frame> frames = frames_in(snapshot, set, {time - reach, time - 1});
        const auto found =
            std::find_if(frames.rbegin(), frames.rend(), [&](const Frame& frame) { return qualifies(frame, budget); });
        if (found != frames.rend()) return *found;
    }
    return std::nullopt;
}

}  // namespace visor
