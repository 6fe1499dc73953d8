// The locks, allocations, frames and images of a Tracy client. They are in order among themselves, but may
// come ahead of their threads' zones, so each waits until its thread has caught up.
#pragma once

#include <variant>

#include "worker/collector/frame_sets.hpp"
#include "worker/collector/locks.hpp"
#include "worker/collector/pools.hpp"
#include "worker/tracy/viewer/thread.hpp"

namespace visor::tracy_wire {

class SerialEvents {
public:
    SerialEvents(BlockBuilder& builder, MarkupReports& reports, std::size_t allocation_bytes)
        : locks(builder, reports),
          pools(builder, reports, allocation_bytes),
          builder_(builder),
          pauses_(builder),
          frames_(builder, reports, pauses_) {}

    void add(Thread& thread, Time time, const std::variant<LockEvent, AllocationEvent, FrameEvent>& event,
             StackId stack = {});
    // Images name their frame by its place among the main frames' starts, which begin with these.
    void add_frame_start(Time time);
    void add_image(std::uint64_t place, FrameImage image);

    // Takes in those whose threads have caught up, and those up to `time` in any case.
    void release(Time time);

    Locks locks;
    Pools pools;

private:
    struct Waiting {
        Thread* thread;
        Time time;
        std::variant<LockEvent, AllocationEvent, FrameEvent> event;
        StackId stack;
    };

    void take_oldest();
    void place_images();

    BlockBuilder& builder_;
    Pauses pauses_;
    FrameSets frames_;
    std::deque<Waiting> waiting_;
    std::deque<Time> frame_starts_;  // the latest
    std::uint64_t frame_count_ = 0;
    std::map<std::uint64_t, FrameImage> images_;
};

}  // namespace visor::tracy_wire
