#include "worker/hitches/triggers.hpp"

#include <utility>

namespace visor {
namespace {

constexpr Time capture_interval = 10 * one_second;
constexpr int burst = 5;
constexpr Time lead = 2 * one_second;
constexpr Time trail = one_second / 2;
// Hitches that follow closely join a capture until it is this long.
constexpr Time longest_capture = 10 * one_second;
// If the collector itself was away for longer, the whole process was stopped, as by a debugger.
constexpr Time longest_pass = 100 * millisecond;

}  // namespace

bool CaptureAllowance::take(Time now) {
    const Time spent_until = std::max(spent_until_, now) + capture_interval;
    if (spent_until - now > burst * capture_interval) return false;
    spent_until_ = spent_until;
    return true;
}

bool HitchCaptures::add(TimeRange hitch, Time now) {
    if (!pending_.empty()) {
        TimeRange& last = pending_.back();
        if (last.contains(hitch.end) && last.length() >= longest_capture) return true;
        if (hitch.start <= last.end && last.length() < longest_capture) {
            last = {std::min(last.start, hitch.start), std::max(last.end, hitch.end + trail)};
            return true;
        }
    }
    if (!allowance_.take(now)) return false;
    pending_.push_back({std::max<Time>(0, hitch.start - lead), hitch.end + trail});
    return true;
}

std::optional<TimeRange> HitchCaptures::take_due(Time now) {
    if (pending_.empty() || pending_.front().end > now) return std::nullopt;
    const TimeRange due = pending_.front();
    pending_.pop_front();
    return due;
}

bool Watchdog::notices_stall(std::optional<Time> last_mark, Time now) {
    const Time passed = std::min(now - std::exchange(checked_at_, now), longest_pass);
    if (std::exchange(mark_, last_mark) != last_mark || !last_mark) {
        quiet_ = 0;
        return false;
    }
    const Time before = std::exchange(quiet_, quiet_ + passed);
    return before < limit_ && quiet_ >= limit_;
}

}  // namespace visor
