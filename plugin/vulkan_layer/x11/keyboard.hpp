// What X's key codes mean to the overlay, and which keys are down.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>

#include "plugin/vulkan_layer/x11/connection.hpp"

namespace visor::layer::x11 {

// A key of <visor/overlay.h>, or 0.
std::uint32_t key_of(xcb_keycode_t code);

// What the press types in the first layout, in UTF-8. It asks the server, so a new layout counts at once.
std::string text_of_press(const Connection& connection, const xcb_key_press_event_t& press);

class KeysDown {
public:
    void set(RawKey key) { down_[key.code] = key.down; }
    bool any() const { return down_.any(); }
    // VISOR_MODIFIER_ bits.
    std::uint32_t modifiers() const;

private:
    std::bitset<256> down_;
};

}  // namespace visor::layer::x11
