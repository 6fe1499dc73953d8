#include "worker/queries/landmarks.hpp"

#include <numeric>

#include "worker/queries/records.hpp"

namespace visor {

std::optional<std::size_t> Landmarks::hitch_at(TimeRange frame) const {
    const auto found = std::ranges::lower_bound(hitches, frame.start, {}, &Hitch::start);
    if (found == hitches.end() || range_of(*found) != frame) return std::nullopt;
    return found - hitches.begin();
}

Landmarks find_landmarks(const Snapshot& snapshot, const std::stop_token& stop) {
    const TimeRange run{0, snapshot.range.end};
    Landmarks landmarks{.bookmarks = records_in<Bookmark>(snapshot, run), .incidents = list_of<Incident>(snapshot)};
    // visor_hitch() leaves one with no text, which is listed as the hitch.
    std::erase_if(landmarks.bookmarks, [](const Bookmark& mark) { return mark.asks_for_hitch && mark.text.empty(); });

    const auto add = [&](Hitch& hitch) {
        if (hitch.causes.size() > 1) hitch.causes = std::vector{hitch.causes.front()};
        landmarks.hitches.push_back(std::move(hitch));
    };
    visit_records<Hitch>(snapshot, {BlockType::hitches}, run, add, stop);
    std::ranges::stable_sort(landmarks.hitches, {}, &Hitch::start);

    std::vector<std::size_t>& order = landmarks.hitches_by_length;
    order.resize(landmarks.hitches.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return landmarks.hitches[index].length; });
    return landmarks;
}

std::vector<TimeRange> known_stretches(const Snapshot& snapshot) {
    std::vector<TimeRange> known;
    const auto add = [&](TimeRange range) {
        if (known.empty() || known.back().end < range.start) return known.push_back(range);
        known.back().end = std::max(known.back().end, range.end);
    };
    for (const TimeRange pin : snapshot.pins) {
        if (pin.start < snapshot.range.start) add(pin.within({0, snapshot.range.end}));
    }
    add(snapshot.range);
    return known;
}

std::vector<TimeRange> evicted_stretches(const Snapshot& snapshot) {
    std::vector<TimeRange> evicted;
    Time from = 0;
    for (const TimeRange known : known_stretches(snapshot)) {
        if (from < known.start) evicted.push_back({from, known.start});
        from = known.end;
    }
    return evicted;
}

bool knows_part_of(const Snapshot& snapshot, TimeRange range) {
    return std::ranges::any_of(known_stretches(snapshot),
                               [&](TimeRange known) { return known.within(range).length() > 0; });
}

std::optional<FrameImage> image_near(const Snapshot& snapshot, TimeRange frame) {
    std::optional<FrameImage> nearest;
    // The moment at which a frame starts is the end of the one before.
    const auto distance = [&](Time time) { return std::max({frame.start + 1 - time, time - frame.end, Time{0}}); };
    const auto consider = [&](FrameImage& image) {
        if (!nearest || distance(image.time) < distance(nearest->time)) nearest = std::move(image);
    };
    const Series images{block_type_of<FrameImage>()};
    visit_records<FrameImage>(snapshot, images, frame, consider);
    if (!nearest)
        visit_records<FrameImage>(snapshot, images, {frame.start - one_second, frame.end + one_second}, consider);
    return nearest;
}

}  // namespace visor
