// An invisible window over the game's, which gets the mouse and the keyboard during inspection.
// A grab would do that too, but would lock the whole desktop if the game stopped in a debugger.
#pragma once

#include "plugin/vulkan_layer/x11/connection.hpp"

namespace visor::layer::x11 {

// It takes the mouse at once and hides the system's cursor. The keyboard goes back when it is destroyed.
class Shield {
public:
    Shield(const Connection& connection, xcb_window_t game_window);
    ~Shield();
    Shield(const Shield&) = delete;
    Shield& operator=(const Shield&) = delete;

    // Only from the game, never from another program.
    void take_keyboard();
    // Whether any client has grabbed the pointer, which then does not come here.
    bool is_pointer_grabbed() const;

private:
    const Connection& connection_;
    xcb_window_t game_window_;
    xcb_window_t window_;
    xcb_window_t earlier_focus_ = XCB_NONE;
};

}  // namespace visor::layer::x11
