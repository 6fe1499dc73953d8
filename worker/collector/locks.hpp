// Pairs the events of locks, from any thread but in order of time, into uses.
#pragma once

#include "worker/collector/zone_track.hpp"

namespace visor {

class Locks {
public:
    static constexpr std::size_t max_open = RecordEncoder::max_records;

    Locks(BlockBuilder& builder, MarkupReports& reports) : builder_(builder), reports_(reports) {}

    // While `paused`, no use begins. Returns the length of the wait that the event ends, or 0.
    Time add(const LockEvent& event, const Origin& origin, bool paused);
    // Events were lost from `time` on, and any of them may have ended any use.
    void cut_all(Time time);

    std::vector<LockUse> open(Time now) const;

private:
    struct Open {
        LockUse use;
        std::uint32_t recursions = 0;
        Time blocked_for = -1;  // by `use.blocker`
    };
    using Place = std::vector<Open>::iterator;

    // The latest such use. With no track, that of any.
    Place find(std::uint64_t lock, TrackId track, bool obtained);
    Open& begin(const LockEvent& event, const Origin& origin);
    Time acquire(const LockEvent& event, const Origin& origin, bool paused);
    void release(const LockEvent& event, const Origin& origin);
    void end_wait(Open& waiter, Time time);
    void emit(Place place, Time time, ZoneState state);
    static void blame(Open& waiter, Open& holder, Time time);

    BlockBuilder& builder_;
    MarkupReports& reports_;
    // Few locks are in use at once, and the latest is the likeliest to be asked for.
    std::vector<Open> open_;
    std::size_t waiters_ = 0;
};

}  // namespace visor
