// What a key types in the compositor's layout, through a libxkbcommon that is opened when text is first needed.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

struct xkb_state;

namespace visor::layer::wayland {

class Keymap {
public:
    struct Modifiers {
        std::uint32_t depressed = 0;
        std::uint32_t latched = 0;
        std::uint32_t locked = 0;
        std::uint32_t layout = 0;
    };

    // Closes the file.
    void load(int descriptor, std::uint32_t size);
    // In UTF-8; empty for a control character. It throws std::runtime_error once if the library is missing.
    std::string text_of(std::uint32_t code);

    Modifiers modifiers;

private:
    std::string source_;  // until it is compiled, which takes milliseconds
    std::shared_ptr<xkb_state> state_;
};

}  // namespace visor::layer::wayland
