// What can be set about a recording.
#pragma once

#include "worker/file/saver.hpp"

namespace visor {

struct RecordingOptions : SaverOptions {
    std::size_t history_bytes = std::size_t{128} << 20;
    std::size_t pool_bytes = std::size_t{16} << 20;
    Time frame_budget = RecordingInfo().frame_budget;
    std::filesystem::path output;  // or empty
    std::optional<Time> hitch_limit;
    std::optional<Time> watchdog_limit;
    bool handles_crashes = false;
    bool saves_crashes = false;  // to the capture folder, besides completing the output
    std::string listen;          // or empty
    std::string token;           // or empty
    std::optional<std::uint16_t> tracy_port;
    std::uint32_t sample_hz = 0;
    int collector_priority = 0;  // 0 keeps the game's
    int collector_core = -1;     // -1 keeps the game's
};

}  // namespace visor
