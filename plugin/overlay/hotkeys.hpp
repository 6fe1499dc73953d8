// The three hotkeys, and the text that rebinds them: "cycle=F7,inspect=Shift+F7,save=none".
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

struct Hotkeys {
    Chord cycle{VISOR_KEY_F1 + 6};
    Chord inspect{VISOR_KEY_F1 + 6, VISOR_MODIFIER_SHIFT};
    Chord save{VISOR_KEY_F1 + 5};
};

struct ParsedHotkeys {
    Hotkeys hotkeys;
    std::vector<std::string> problems;
};

// Case and spaces do not matter. A bad entry is passed over. A chord belongs to one action: a given
// one beats a default, and a later one an earlier.
ParsedHotkeys parse_hotkeys(std::string_view text);

// Such as "Ctrl+Shift+F7"; empty if it is not bound.
std::string chord_name(Chord chord);

}  // namespace visor
