// Input for the process's one overlay, from the game or the layer. Any thread; nothing here throws.
// The functions mean what those of <visor/overlay.h> do. The layer must not call those: it would be
// taken for the game. It may call the visor_overlay_ functions.
#pragma once

#include <cstdint>
#include <string_view>

#include <visor/overlay.h>

#include "plugin/overlay/host.hpp"

namespace visor {

// True from the game's first input call on. The layer's input is then ignored, and it should let go
// of any grab.
bool game_feeds_input();

bool feed_key(Host host, std::uint32_t key, bool down, std::uint32_t modifiers);
bool feed_text(Host host, std::string_view text);
bool feed_mouse_move(Host host, float x, float y, float width, float height);
bool feed_mouse_button(Host host, std::uint32_t button, bool down);
bool feed_mouse_wheel(Host host, float right, float up);
bool feed_gamepad_button(Host host, std::uint32_t gamepad, std::uint32_t button, bool down);
void feed_focus_lost(Host host);

}  // namespace visor
