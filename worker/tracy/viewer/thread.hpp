// One thread of a Tracy client, and which zones it was in of late.
#pragma once

#include <deque>

#include "worker/collector/fibers.hpp"

namespace visor::tracy_wire {

class Thread {
public:
    Thread(BlockBuilder& builder, MarkupReports& reports, const Track& track)
        : own_(builder, reports, track, 0, false), seat(track.id) {}
    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;

    TrackId id() const { return own_.id(); }
    // The fiber's, if it runs one.
    ZoneTrack& track() { return seat.track() != nullptr ? *seat.track() : own_; }

    // Call after each zone's beginning and end.
    void note_zone(Time time) { note(seat.track() != nullptr ? in_fibers_ : in_own_, time); }
    void note_switch(Time time) { note(in_fibers_, time); }

    bool is_known_until(Time time) const {
        return (!in_own_.empty() && in_own_.back().time > time) ||
               (!in_fibers_.empty() && in_fibers_.back().time > time);
    }
    // With no zone if that is too long ago.
    Origin origin_at(Time time) const {
        const Origin in_fiber = find(in_fibers_, time);
        return in_fiber.track != id() ? in_fiber : find(in_own_, time);
    }

private:
    using Changes = std::deque<Origin>;  // the latest, in order of time

    static constexpr std::size_t max_changes = std::size_t{1} << 17;

    void note(Changes& changes, Time time) {
        if (changes.size() == max_changes) changes.pop_front();
        const Origin origin{track().id(), track().innermost(), time};
        if (changes.empty() || changes.back().time <= time) return changes.push_back(origin);
        changes.insert(std::ranges::upper_bound(changes, time, {}, &Origin::time), origin);
    }

    Origin find(const Changes& changes, Time time) const {
        const auto later = std::ranges::upper_bound(changes, time, {}, &Origin::time);
        return later == changes.begin() ? Origin{id(), {}, time} : Origin{later[-1].track, later[-1].zone, time};
    }

    ZoneTrack own_;
    Changes in_own_;
    Changes in_fibers_;  // a game with Visor sends these apart from the others

public:
    Fibers::Seat seat;
    StackId stack{};  // for its next event that has one
};

}  // namespace visor::tracy_wire
