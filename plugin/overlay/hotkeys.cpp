#include "plugin/overlay/hotkeys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "client/log.hpp"
#include "plugin/overlay/keys.hpp"

namespace visor {
namespace {

struct Action {
    std::string_view name;
    Chord Hotkeys::*chord;
    bool on_gamepad = false;

    Chord& in(ParsedHotkeys& parsed) const { return on_gamepad ? parsed.gamepad.*chord : parsed.hotkeys.*chord; }
};
constexpr Action actions[] = {
    {"cycle", &Hotkeys::cycle},       {"gamepad_cycle", &Hotkeys::cycle, true},
    {"inspect", &Hotkeys::inspect},   {"gamepad_inspect", &Hotkeys::inspect, true},
    {"save", &Hotkeys::save},         {"gamepad_save", &Hotkeys::save, true},
    {"bookmark", &Hotkeys::bookmark}, {"gamepad_bookmark", &Hotkeys::bookmark, true},
};

struct Modifier {
    std::string_view name;
    std::uint32_t bit;
};
constexpr Modifier modifiers[] = {{"Ctrl", VISOR_MODIFIER_CTRL},
                                  {"Shift", VISOR_MODIFIER_SHIFT},
                                  {"Alt", VISOR_MODIFIER_ALT},
                                  {"Super", VISOR_MODIFIER_SUPER}};

// Not std::tolower, which follows the game's locale.
bool same_word(std::string_view a, std::string_view b) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::ranges::equal(a, b, {}, lower, lower);
}

// Removes the text up to the first `separator`, or all of it, and returns that.
std::string_view take_until(char separator, std::string_view& text) {
    const std::string_view head = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(head.size() + 1, text.size()));
    return head;
}

template <typename Named, std::size_t Count>
const Named& find_named(const Named (&table)[Count], std::string_view name, const char* expected) {
    for (const Named& each : table) {
        if (same_word(each.name, name)) return each;
    }
    throw std::invalid_argument(fmt::format("\"{}\" is not {}", printable(name), expected));
}

Chord parse_chord(std::string_view text) {
    if (same_word(text, "none")) return {};
    Chord chord;
    while (text.find('+') != std::string_view::npos) {
        chord.modifiers |= find_named(modifiers, take_until('+', text), "Ctrl, Shift, Alt or Super").bit;
    }
    if (text.empty()) throw std::invalid_argument("it names no key");
    for (chord.key = 1; chord.key < key_count; ++chord.key) {
        if (same_word(key_name(chord.key), text)) return chord;
    }
    throw std::invalid_argument(fmt::format("\"{}\" is not a key, such as F7, P, PageUp or none", printable(text)));
}

std::uint32_t parse_gamepad_button(std::string_view name) {
    if (name.empty()) throw std::invalid_argument("it names no button");
    for (std::uint32_t button = 0; button < gamepad_button_count; ++button) {
        if (same_word(gamepad_button_name(button), name)) return button;
    }
    throw std::invalid_argument(
        fmt::format("\"{}\" is not A, B, X, Y, LB, RB, LS, RS, Back, Guide, Start, Up, Down, Left, Right or none",
                    printable(name)));
}

Chord parse_gamepad_chord(std::string_view text) {
    if (same_word(text, "none")) return {};
    std::uint32_t held = 0;
    while (text.find('+') != std::string_view::npos) {
        held |= 1U << parse_gamepad_button(take_until('+', text));
    }
    const std::uint32_t last = parse_gamepad_button(text);
    if ((held >> last & 1) != 0) throw std::invalid_argument("it names a button twice");
    return gamepad_chord(held, last);
}

}  // namespace

ParsedHotkeys parse_hotkeys(std::string_view text) {
    std::string compact(text);
    std::erase(compact, ' ');

    ParsedHotkeys parsed;
    std::vector<const Action*> displaced;
    for (std::string_view rest = compact; !rest.empty();) {
        const std::string_view entry = take_until(',', rest);
        if (entry.empty()) continue;
        try {
            std::string_view value = entry;
            const Action& action = find_named(actions, take_until('=', value),
                                              "cycle, inspect, save or bookmark, with or without gamepad_");
            const Chord chord = action.on_gamepad ? parse_gamepad_chord(value) : parse_chord(value);
            for (const Action& other : actions) {
                if (chord.key == 0 || other.on_gamepad != action.on_gamepad || other.in(parsed) != chord) continue;
                other.in(parsed) = {};
                displaced.push_back(&other);
            }
            action.in(parsed) = chord;
            std::erase(displaced, &action);
        } catch (const std::invalid_argument& error) {
            parsed.problems.push_back(fmt::format("\"{}\" is ignored: {}", printable(entry), error.what()));
        }
    }
    for (const Action* action : displaced) {
        parsed.problems.push_back(fmt::format("{} has no key, since another action took it", action->name));
    }
    return parsed;
}

std::string chord_name(Chord chord) {
    std::string name;
    for (const Modifier& modifier : modifiers) {
        if ((chord.modifiers & modifier.bit) != 0) name.append(modifier.name).append("+");
    }
    return name + key_name(chord.key);
}

std::string gamepad_chord_name(Chord chord) {
    std::string name;
    for (std::uint32_t button = 0; button < gamepad_button_count; ++button) {
        if ((chord.modifiers >> button & 1) != 0) name.append(gamepad_button_name(button)).append("+");
    }
    return chord.key == 0 ? "" : name.append(gamepad_button_name(chord.key - 1));
}

}  // namespace visor
