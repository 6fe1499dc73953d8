// The thread that talks to the X server, so that no thread of the game waits for its events. Any thread may call.
#pragma once

#include <xcb/xcb.h>

namespace visor::layer::x11 {

// Starts the thread once in each recording. It follows the latest window, which may be none.
void follow_window(xcb_window_t window);

// True while the overlay is being inspected, if some client had grabbed the pointer when that began.
bool inspection_lacks_pointer() noexcept;

}  // namespace visor::layer::x11
