// The small panel in the corner: how the game is doing, at a glance.
#pragma once

#include "overlay/views/live_status.hpp"

namespace visor {

void show_hud(const Canvas& canvas, const Rect& screen, LiveStatus& status, const HotkeyNames& keys, OsTime now);

}  // namespace visor
