// The settings of a recording: the game's, overridden by the environment's, and checked.
#pragma once

#include <filesystem>
#include <string>

#include <visor/visor.h>

#include "worker/model.hpp"

namespace visor {

struct Settings {
    VisorOverlayMode overlay = VISOR_OVERLAY_HIDDEN;
    std::size_t history_bytes = 0;
    std::size_t pool_bytes = 0;
    Time frame_budget = 0;
    std::filesystem::path output;  // absolute, or empty
    std::filesystem::path capture_dir;
    std::string keys;  // as given; the hotkeys parse it
};

// `given` may be null. A bad member throws std::invalid_argument, which names it. A bad variable
// is reported and passed over, since a typing mistake should not cost a playtest its recording.
Settings resolve_settings(const VisorSettings* given);

}  // namespace visor
