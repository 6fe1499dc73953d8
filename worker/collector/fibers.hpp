// The tracks of fibers, and which thread is running each. Switches must come in order of time.
#pragma once

#include <unordered_map>

#include "client/writer_set.hpp"
#include "worker/collector/zone_track.hpp"

namespace visor {

class Fibers {
public:
    static constexpr std::size_t max_fibers = 16384;

    // Each thread has one, which must not move.
    class Seat {
    public:
        explicit Seat(TrackId thread) : thread_(thread) {}

        // Null while the thread runs no fiber.
        ZoneTrack* track() const { return track_; }

    private:
        friend class Fibers;
        TrackId thread_;
        std::uint64_t fiber_ = 0;
        ZoneTrack* track_ = nullptr;
    };

    Fibers(WriterSet& writers, BlockBuilder& builder, MarkupReports& reports)
        : writers_(writers), builder_(builder), reports_(reports) {}

    // Leaves the seat's fiber, then enters `fiber` unless that is 0.
    void switch_to(Seat& seat, std::uint64_t fiber, std::string_view name, Time time);

    std::vector<FiberRun> running(Time now) const;

    // Nothing says that a fiber is gone, so one ends when it has long had no zone and no thread.
    void retire_idle(Time now);

private:
    struct Fiber {
        ZoneTrack track;
        Time switched_at = 0;  // when it was last entered or left
        Seat* seat = nullptr;
    };

    void leave(Seat& seat, Time time);

    WriterSet& writers_;
    BlockBuilder& builder_;
    MarkupReports& reports_;
    std::unordered_map<std::uint64_t, Fiber> fibers_;
};

}  // namespace visor
