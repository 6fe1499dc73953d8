// What the layer needs from the window system: hotkeys, and the input for inspect mode. Any thread may call.
#pragma once

#include <volk.h>

#include <string>

namespace visor::layer {

// The window of one surface. It gets one call at a time.
class Window {
public:
    virtual ~Window() = default;

    // Before each present of an image of this size. If it throws, the window has no input from then on.
    virtual void listen(VkExtent2D extent) = 0;
    // The game's connection may be about to close, so nothing may use that after this.
    virtual void stop_listening() noexcept = 0;

    bool has_failed = false;
};

// Feeds the overlay from this window instead of any other, until the recording stops or the game
// feeds it. Call it every frame. With null, it says once that there are no hotkeys.
void listen_to(Window* window, VkExtent2D extent) noexcept;

void stop_listening_to(Window& window) noexcept;
void stop_listening() noexcept;

void report_no_hotkeys(const std::string& cause);

}  // namespace visor::layer
