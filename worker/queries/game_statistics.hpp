// What a game can read about itself.
#pragma once

#include "worker/history/snapshot.hpp"

namespace visor {

// Of the last second of complete frames. `frames.frames` is 0 if there are none.
struct GameStatistics {
    VisorFrameStats frames{};
    std::map<std::string, VisorZoneStats, std::less<>> zones;  // by name
};

GameStatistics game_statistics(const Snapshot& snapshot, std::uint64_t hitches);

}  // namespace visor
