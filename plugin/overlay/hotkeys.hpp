// The hotkeys, and the text that rebinds them: "cycle=F7,inspect=Shift+F7,save=none,gamepad_save=LB+RB+X".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <visor/overlay.h>

namespace visor {

struct Chord {
    std::uint32_t key = 0;  // 0: not bound
    std::uint32_t modifiers = 0;

    bool operator==(const Chord&) const = default;
};

// `held` has a bit for each button that must be down already.
constexpr Chord gamepad_chord(std::uint32_t held, std::uint32_t button) {
    return {button + 1, held};
}

struct Hotkeys {
    Chord cycle{VISOR_KEY_F1 + 6};
    Chord inspect{VISOR_KEY_F1 + 6, VISOR_MODIFIER_SHIFT};
    Chord save{VISOR_KEY_F1 + 5};
    Chord bookmark{VISOR_KEY_F1 + 5, VISOR_MODIFIER_SHIFT};

    // Games act on a press of Back, and hardly ever on another button while it is held.
    static Hotkeys gamepad_defaults() {
        constexpr std::uint32_t back = 1U << VISOR_GAMEPAD_BACK;
        return {gamepad_chord(back, VISOR_GAMEPAD_Y), gamepad_chord(back, VISOR_GAMEPAD_A),
                gamepad_chord(back, VISOR_GAMEPAD_X), gamepad_chord(back, VISOR_GAMEPAD_B)};
    }
};

struct ParsedHotkeys {
    Hotkeys hotkeys;
    Hotkeys gamepad = Hotkeys::gamepad_defaults();
    std::vector<std::string> problems;
};

// Case and spaces do not matter. A bad entry is passed over. A chord belongs to one action: a given
// one beats a default, and a later one an earlier.
ParsedHotkeys parse_hotkeys(std::string_view text);

// Such as "Ctrl+Shift+F7"; empty if it is not bound.
std::string chord_name(Chord chord);
// Such as "Back+Y".
std::string gamepad_chord_name(Chord chord);

}  // namespace visor
