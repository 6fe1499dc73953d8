// The help panel, which lists every key.
#pragma once

#include "overlay/overlay.hpp"

namespace visor {

// Fills the rest of the current ImGui window.
void show_help(const HotkeyNames& keys);

}  // namespace visor
