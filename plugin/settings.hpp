// The settings of a recording: the game's, overridden by the environment's, and checked.
#pragma once

#include <filesystem>
#include <string>

#include <visor/visor.h>

#include "worker/recording.hpp"

namespace visor {

// Its paths are absolute.
struct Settings : RecordingOptions {
    VisorOverlayMode overlay = VISOR_OVERLAY_HIDDEN;
    std::string keys;  // as given; the hotkeys parse it
};

VisorSettings default_settings();

// `given` may be null. A bad member throws std::invalid_argument, which names it. A bad variable
// is reported and passed over, since a typing mistake should not cost a playtest its recording.
Settings resolve_settings(const VisorSettings* given);

}  // namespace visor
