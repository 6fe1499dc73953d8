// What the kernel's key codes mean to the overlay, and which keys are down. They name places, whatever the layout.
#pragma once

#include <bitset>
#include <cstdint>

namespace visor::layer {

// A key of <visor/overlay.h>, or 0.
std::uint32_t key_of(std::uint32_t code);

class KeysDown {
public:
    void set(std::uint32_t code, bool down) {
        if (code < down_.size()) down_[code] = down;
    }
    bool any() const { return down_.any(); }
    // VISOR_MODIFIER_ bits.
    std::uint32_t modifiers() const;

private:
    std::bitset<256> down_;
};

}  // namespace visor::layer
