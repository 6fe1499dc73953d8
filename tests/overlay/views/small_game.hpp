// A recording of a game whose every time is known, so that tests can tell what must be shown.
#pragma once

#include "tests/support/synthetic_recording.hpp"
#include "worker/wording/format.hpp"

namespace visor::test {

constexpr Time microsecond = 1000;

// The parts of a frame, in ms from its start:
//
//   main     update 0-6 (physics 1-5), render 6-9 (with the text "312 draws"), present 9-end (a wait)
//   worker   animate 1-2.5 on each of two, then cull 6.5-7.5 made of twenty "cull batch"
//   graphics scene from 10 (shadows for the first 2), recorded at 6.5 and submitted at 9 by main
//
// A longer frame spends the difference in "load texture", after physics.
struct FramePlan {
    Time length = 16 * millisecond;
    Time stall = 0;
    Time gpu = 5 * millisecond;
};

class SmallGame : public SyntheticRecording {
public:
    explicit SmallGame(std::size_t budget_bytes = std::size_t{512} << 20);

    // Adds frames and publishes them.
    void play(int frames, const FramePlan& plan = {});
    void hitch(Time stall) { play(1, {16 * millisecond + stall, stall}); }
    // Of the last frame: 160 by 90 pixels, all alike.
    void add_image(std::uint32_t pixel);

    // As from a running game, each is newer than the last.
    SnapshotPtr latest() override { return std::make_shared<const Snapshot>(*SyntheticRecording::latest()); }

    Time now = 0;
    TrackId main_thread;
    TrackId workers[2];
    GpuContextId graphics;

private:
    void add_frame(const FramePlan& plan);

    SiteId update_, physics_, load_, render_, present_, animate_, cull_, batch_, scene_, shadows_, entities_;
    std::uint64_t frames_ = 0;
};

}  // namespace visor::test
