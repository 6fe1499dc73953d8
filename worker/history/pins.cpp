#include "worker/history/pins.hpp"

#include <cmath>
#include <tuple>

namespace visor {
namespace {

// A hitch is worth as much as one that is twice as bad and this much older.
constexpr Time half_life = 120 * one_second;
// Hitches this close belong to one burst.
constexpr Time burst_gap = 2 * one_second;
// So that the burst of a loading screen cannot outlast those around it by its severity alone.
constexpr double max_severity = 16;

}  // namespace

void Pins::add(TimeRange range, double severity) {
    const auto place = std::ranges::upper_bound(ranges_, range.start, {}, &TimeRange::start) - ranges_.begin();
    ranges_.insert(ranges_.begin() + place, range);
    worths_.insert(worths_.begin() + place,
                   std::log2(std::clamp(severity, 1.0, max_severity)) + static_cast<double>(range.end) / half_life);
}

void Pins::remove(TimeRange range) {
    const auto place = std::ranges::find(ranges_, range) - ranges_.begin();
    ranges_.erase(ranges_.begin() + place);
    worths_.erase(worths_.begin() + place);
}

bool Pins::overlap(TimeRange range) const {
    return std::ranges::any_of(ranges_, [&](TimeRange pin) { return pin.overlaps(range); });
}

TimeRange Pins::least_worth_keeping(Time time) const {
    const std::size_t count = std::ranges::upper_bound(ranges_, time, {}, &TimeRange::start) - ranges_.begin();
    std::size_t first = 0;
    std::size_t size = 0;
    for (std::size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && ranges_[end].start - ranges_[end - 1].end < burst_gap) {
            ++end;
        }
        if (end - start > size) std::tie(first, size) = std::pair(start, end - start);
    }
    if (size == 1) std::tie(first, size) = std::pair(0, count);
    const auto candidates = worths_.begin() + static_cast<std::ptrdiff_t>(first);
    return ranges_[std::min_element(candidates, candidates + static_cast<std::ptrdiff_t>(size)) - worths_.begin()];
}

}  // namespace visor
