#include "worker/queries/frame_search.hpp"

#include <algorithm>

#include "worker/queries/landmarks.hpp"

namespace visor {
namespace {

constexpr Time first_reach = 50'000'000;

// Searches go in slices, since hours of frames would not fit in memory at once.
Time longest_slice(TimeRange range) {
    return std::max<Time>(range.length() / 64, 10'000'000'000);
}

Time next_reach(TimeRange stretch, Time reach) {
    return std::min(2 * reach, longest_slice(stretch));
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

using FramesIn = std::vector<Frame> (*)(const Snapshot&, SiteId, TimeRange);

std::vector<FrameColumn> columns_of(FramesIn find, const Snapshot& snapshot, SiteId set, TimeRange range,
                                    Time resolution, const std::stop_token& stop) {
    const Time slice = longest_slice(range);
    std::vector<FrameColumn> columns;
    for (Time start = range.start; start <= range.end && !stop.stop_requested(); start += slice) {
        for (const Frame& frame : find(snapshot, set, {start, std::min(start + slice - 1, range.end)})) {
            if (frame.start >= start || start == range.start) add_frame(columns, frame, std::max<Time>(resolution, 1));
        }
    }
    return columns;
}

}  // namespace

SiteId leading_frame_set(const Snapshot& snapshot) {
    const std::vector<SiteId> sets = frame_sets(snapshot);
    return sets.empty() ? main_frames : *std::min_element(sets.begin(), sets.end());
}

std::vector<FrameColumn> frame_columns(const Snapshot& snapshot, SiteId set, TimeRange range, Time resolution,
                                       const std::stop_token& stop) {
    std::vector<FrameColumn> columns;
    for (const TimeRange known : known_stretches(snapshot)) {
        const std::vector<FrameColumn> part =
            columns_of(frames_in, snapshot, set, range.within(known), resolution, stop);
        columns.insert(columns.end(), part.begin(), part.end());
    }
    return columns;
}

std::vector<FrameColumn> frame_time_columns(const Snapshot& snapshot, SiteId set, TimeRange range, Time resolution,
                                            const std::stop_token& stop) {
    return columns_of(frame_times_in, snapshot, set, range.within(run_range(snapshot, set)), resolution, stop);
}

std::optional<Frame> slowest_frame(const Snapshot& snapshot, SiteId set, const std::stop_token& stop) {
    const std::vector<FrameColumn> columns = frame_columns(snapshot, set, {0, max_time}, max_time, stop);
    if (columns.empty()) return std::nullopt;
    return std::ranges::max(columns, {}, [](const FrameColumn& column) { return column.slowest.length(); }).slowest;
}

std::vector<Frame> frames_around(const Snapshot& snapshot, SiteId set, Time time, std::size_t count) {
    const auto wanted = static_cast<std::ptrdiff_t>(count);
    const TimeRange run = run_range(snapshot, set);
    time = std::max(run.start, std::min(time, run.end));
    // Each side grows by itself, so that sparse old frames on one do not bring in hours from the other.
    for (Time back = first_reach, ahead = first_reach;;) {
        const std::vector<Frame> frames = frame_times_in(snapshot, set, {time - back, time + ahead});
        const std::ptrdiff_t before = std::ranges::upper_bound(frames, time, {}, &Frame::end) - frames.begin();
        const bool lacks_before = before < wanted && time - back > run.start;
        const bool lacks_after = std::ssize(frames) - before < wanted && time + ahead < run.end;
        if (lacks_before) back *= 2;
        if (lacks_after) ahead *= 2;
        if (lacks_before || lacks_after) continue;
        const std::ptrdiff_t kept = std::min(wanted, std::ssize(frames));
        const auto first = frames.begin() + std::clamp<std::ptrdiff_t>(before - kept / 2, 0, std::ssize(frames) - kept);
        return {first, first + kept};
    }
}

std::optional<Frame> frame_after(const Snapshot& snapshot, SiteId set, Time time, std::optional<Time> budget) {
    for (const TimeRange known : known_stretches(snapshot)) {
        Time from = std::max(time, known.start - 1);
        for (Time reach = first_reach; from < known.end; from += reach, reach = next_reach(known, reach)) {
            for (const Frame& frame : frames_in(snapshot, set, {from, from + reach})) {
                if (frame.start > time && qualifies(frame, budget)) return frame;
            }
        }
    }
    return std::nullopt;
}

std::optional<Frame> frame_before(const Snapshot& snapshot, SiteId set, Time time, std::optional<Time> budget) {
    std::vector<TimeRange> stretches = known_stretches(snapshot);
    std::ranges::reverse(stretches);
    for (const TimeRange known : stretches) {
        Time until = std::min(time, known.end + 1);
        for (Time reach = first_reach; until > known.start; until -= reach, reach = next_reach(known, reach)) {
            const std::vector<Frame> frames = frames_in(snapshot, set, {until - reach, until - 1});
            const auto found = std::find_if(frames.rbegin(), frames.rend(),
                                            [&](const Frame& frame) { return qualifies(frame, budget); });
            if (found != frames.rend()) return *found;
        }
    }
    return std::nullopt;
}

}  // namespace visor
