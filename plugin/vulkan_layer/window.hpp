// What the layer needs from the window system: hotkeys, and the input for inspect mode.
// Any thread may call. Nothing here waits for the window system.
#pragma once

#include <cstdint>

namespace visor::layer {

enum class WindowHandle : std::uintptr_t { none };

// Feeds the overlay from this window instead of any other, until the recording stops or the game
// feeds it. Call it every frame. With none, it says once that there are no hotkeys.
void listen_to(WindowHandle window) noexcept;

void stop_listening_to(WindowHandle window) noexcept;

}  // namespace visor::layer
