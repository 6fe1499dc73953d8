// Frees a pointer that the game has locked to its window, and locks it again. Only the client that holds a grab can end
// it, so this uses the game's connection, on the thread that presents, where the driver uses it too.
#pragma once

#include "plugin/vulkan_layer/x11/connection.hpp"

namespace visor::layer::x11 {

class PointerLock {
public:
    // `connection` may be null.
    PointerLock(xcb_connection_t* connection, xcb_window_t window) : connection_(connection), window_(window) {}

    // Call it every frame. When it first frees the pointer, it waits for one reply from the server.
    void set_free(bool is_free);

private:
    xcb_grab_pointer_cookie_t grab(const Xcb& xcb) const;

    xcb_connection_t* connection_;
    xcb_window_t window_;
    bool is_free_ = false;
    bool was_the_games_ = false;
};

}  // namespace visor::layer::x11
