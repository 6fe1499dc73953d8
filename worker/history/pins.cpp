#include "worker/history/pins.hpp"

#include <cmath>
#include <tuple>

namespace visor {
namespace {

// A hitch is worth as much as one that is twice as bad and this much older.
constexpr Time half_life = 120 * one_second;
// Hitches this close belong to one burst.
constexpr Time burst_gap = 2 * one_second;
// So that what is left of a loading screen cannot outlast later hitches by its severity alone.
constexpr double max_severity = 16;

}  // namespace

void Pins::add(TimeRange range, double severity) {
    const auto place = std::ranges::upper_bound(ranges_, range.start, {}, &TimeRange::start) - ranges_.begin();
    ranges_.insert(ranges_.begin() + place, range);
    severities_.insert(severities_.begin() + place, severity);
}

void Pins::remove(TimeRange range) {
    const auto place = std::ranges::find(ranges_, range) - ranges_.begin();
    ranges_.erase(ranges_.begin() + place);
    severities_.erase(severities_.begin() + place);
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
    const bool in_burst = size > 1;
    const auto worth = [&](std::size_t index) {
        if (in_burst) return severities_[index];
        return std::log2(std::clamp(severities_[index], 1.0, max_severity)) +
               static_cast<double>(ranges_[index].end) / half_life;
    };
    std::size_t least = first;
    for (std::size_t index = first; index < (in_burst ? first + size : count); ++index) {
        if (worth(index) < worth(least)) least = index;
    }
    return ranges_[least];
}

}  // namespace visor
