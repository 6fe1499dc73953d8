// Turns the X server's events into the overlay's input, for one window of the game at a time.
#pragma once

#include <optional>

#include "plugin/vulkan_layer/keys.hpp"
#include "plugin/vulkan_layer/x11/shield.hpp"

namespace visor::layer::x11 {

// One thread at a time. Calls wait for the server.
class WindowInput {
public:
    // Throws as Connection::select_raw_keys does.
    explicit WindowInput(Connection& connection);

    // Follows the game's window, which may be none, and whether the overlay is being inspected.
    void update(xcb_window_t window);
    void handle(const xcb_generic_event_t& event);

    // From early in an inspection to its end.
    bool found_pointer_grabbed() const { return shield_ && was_grabbed_.value_or(false); }

private:
    void look_for_grab();
    void handle_key(RawKey key);
    void handle_pointer(const PointerEvent& event) const;
    void move_mouse(float x, float y) const;

    const Connection& connection_;
    xcb_window_t window_ = XCB_NONE;
    KeysDown keys_;
    std::optional<Shield> shield_;
    std::optional<bool> was_grabbed_;
    float width_ = 0;  // of the window, while there is a shield
    float height_ = 0;
};

}  // namespace visor::layer::x11
