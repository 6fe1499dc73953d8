// Records a running game into a file.
#pragma once

#include <filesystem>

#include "worker/model/basics.hpp"
#include "worker/stream/address.hpp"

namespace visor {

struct CaptureRequest {
    Address address;
    std::string token;
    std::filesystem::path output;
    Time length = max_time;  // from when the history has arrived
    int zstd_level = 0;
};

// Until the time is up, the user interrupts or the game ends. Throws std::runtime_error; if the game was lost,
// the file then has what came before.
void capture_game(const CaptureRequest& request);

}  // namespace visor
