// When the game had recording paused.
#pragma once

#include <deque>

#include "worker/blocks/block_builder.hpp"

namespace visor {

class Pauses {
public:
    explicit Pauses(BlockBuilder& builder) : builder_(builder) {}

    // Begins a pause, or ends it.
    void toggle(Time time) {
        if (is_paused()) {
            recent_.back().end = std::max(time, recent_.back().start);
            builder_.add(Pause{recent_.back().start, recent_.back().end});
            return;
        }
        recent_.push_back({time, max_time});
        if (recent_.size() > max_remembered) recent_.pop_front();
    }

    bool is_paused() const { return !recent_.empty() && recent_.back().end == max_time; }
    // Oldest first. One that has not ended reaches to max_time.
    const std::deque<TimeRange>& recent() const { return recent_; }

    bool overlap(TimeRange range) const {
        if (recent_.empty() || recent_.back().end < range.start) return false;
        return std::ranges::any_of(recent_, [&](TimeRange pause) { return pause.within(range).length() >= 0; });
    }

    std::vector<Pause> open(Time now) const {
        return is_paused() ? std::vector<Pause>{{recent_.back().start, now, ZoneState::open}} : std::vector<Pause>();
    }

private:
    static constexpr std::size_t max_remembered = 64;

    BlockBuilder& builder_;
    std::deque<TimeRange> recent_;
};

}  // namespace visor
