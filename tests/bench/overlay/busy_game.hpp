// The recording that the overlay is measured on.
#pragma once

#include "tests/support/synthetic_recording.hpp"

namespace visor::test {

constexpr int busy_game_zones_per_frame = 10'000;

// Frames of 16 ms in which 8 threads are busy throughout, 5 zones deep, so that the screen is full
// at every zoom. Each frame also has 24 GPU zones and points of 2 plots, and some have a message.
// `with_activities` adds a million lock uses a second, a tenth of them contended, and as many jobs.
std::shared_ptr<SyntheticRecording> record_busy_game(int frames, bool with_activities = false);

}  // namespace visor::test
