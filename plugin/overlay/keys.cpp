#include "plugin/overlay/keys.hpp"

#include <algorithm>

#include <visor/overlay.h>

namespace visor {
namespace {

// One key, or several that are in the same order in both numberings.
struct KeyRun {
    std::uint32_t first;
    ImGuiKey imgui;
    const char* name;  // for several, what comes before the number; null for letters
    std::uint32_t count = 1;
    std::uint32_t first_number = 1;
};

constexpr KeyRun key_runs[] = {
    {VISOR_KEY_A, ImGuiKey_A, nullptr, 26},
    {VISOR_KEY_1, ImGuiKey_1, "", 9},
    {VISOR_KEY_0, ImGuiKey_0, "0"},
    {VISOR_KEY_ENTER, ImGuiKey_Enter, "Enter"},
    {VISOR_KEY_ESCAPE, ImGuiKey_Escape, "Escape"},
    {VISOR_KEY_BACKSPACE, ImGuiKey_Backspace, "Backspace"},
    {VISOR_KEY_TAB, ImGuiKey_Tab, "Tab"},
    {VISOR_KEY_SPACE, ImGuiKey_Space, "Space"},
    {VISOR_KEY_MINUS, ImGuiKey_Minus, "Minus"},
    {VISOR_KEY_EQUAL, ImGuiKey_Equal, "Equal"},
    {VISOR_KEY_LEFT_BRACKET, ImGuiKey_LeftBracket, "LeftBracket"},
    {VISOR_KEY_RIGHT_BRACKET, ImGuiKey_RightBracket, "RightBracket"},
    {VISOR_KEY_BACKSLASH, ImGuiKey_Backslash, "Backslash"},
    {VISOR_KEY_SEMICOLON, ImGuiKey_Semicolon, "Semicolon"},
    {VISOR_KEY_APOSTROPHE, ImGuiKey_Apostrophe, "Apostrophe"},
    {VISOR_KEY_GRAVE, ImGuiKey_GraveAccent, "Grave"},
    {VISOR_KEY_COMMA, ImGuiKey_Comma, "Comma"},
    {VISOR_KEY_PERIOD, ImGuiKey_Period, "Period"},
    {VISOR_KEY_SLASH, ImGuiKey_Slash, "Slash"},
    {VISOR_KEY_CAPS_LOCK, ImGuiKey_CapsLock, "CapsLock"},
    {VISOR_KEY_F1, ImGuiKey_F1, "F", 12},
    {VISOR_KEY_PRINT_SCREEN, ImGuiKey_PrintScreen, "PrintScreen"},
    {VISOR_KEY_SCROLL_LOCK, ImGuiKey_ScrollLock, "ScrollLock"},
    {VISOR_KEY_PAUSE, ImGuiKey_Pause, "Pause"},
    {VISOR_KEY_INSERT, ImGuiKey_Insert, "Insert"},
    {VISOR_KEY_HOME, ImGuiKey_Home, "Home"},
    {VISOR_KEY_PAGE_UP, ImGuiKey_PageUp, "PageUp"},
    {VISOR_KEY_DELETE, ImGuiKey_Delete, "Delete"},
    {VISOR_KEY_END, ImGuiKey_End, "End"},
    {VISOR_KEY_PAGE_DOWN, ImGuiKey_PageDown, "PageDown"},
    {VISOR_KEY_RIGHT, ImGuiKey_RightArrow, "Right"},
    {VISOR_KEY_LEFT, ImGuiKey_LeftArrow, "Left"},
    {VISOR_KEY_DOWN, ImGuiKey_DownArrow, "Down"},
    {VISOR_KEY_UP, ImGuiKey_UpArrow, "Up"},
    {VISOR_KEY_NUM_LOCK, ImGuiKey_NumLock, "NumLock"},
    {VISOR_KEY_PAD_DIVIDE, ImGuiKey_KeypadDivide, "PadDivide"},
    {VISOR_KEY_PAD_MULTIPLY, ImGuiKey_KeypadMultiply, "PadMultiply"},
    {VISOR_KEY_PAD_MINUS, ImGuiKey_KeypadSubtract, "PadMinus"},
    {VISOR_KEY_PAD_PLUS, ImGuiKey_KeypadAdd, "PadPlus"},
    {VISOR_KEY_PAD_ENTER, ImGuiKey_KeypadEnter, "PadEnter"},
    {VISOR_KEY_PAD_1, ImGuiKey_Keypad1, "Pad", 9},
    {VISOR_KEY_PAD_0, ImGuiKey_Keypad0, "Pad0"},
    {VISOR_KEY_PAD_PERIOD, ImGuiKey_KeypadDecimal, "PadPeriod"},
    {VISOR_KEY_F13, ImGuiKey_F13, "F", 12, 13},
};

// Left, then right; each Ctrl, Shift, Alt, Super.
constexpr std::uint32_t modifier_keys = 8;
static_assert(ImGuiKey_RightSuper - ImGuiKey_LeftCtrl == VISOR_KEY_RIGHT_SUPER - VISOR_KEY_LEFT_CTRL);

const KeyRun* find_run(std::uint32_t key) {
    const auto* found = std::ranges::find_if(key_runs, [&](const KeyRun& run) { return key - run.first < run.count; });
    return found == std::end(key_runs) ? nullptr : found;
}

struct GamepadButton {
    std::string_view name;
    ImGuiKey imgui;
};

// From VISOR_GAMEPAD_A, in order.
constexpr GamepadButton gamepad_buttons[] = {
    {"A", ImGuiKey_GamepadFaceDown},    {"B", ImGuiKey_GamepadFaceRight},   {"X", ImGuiKey_GamepadFaceLeft},
    {"Y", ImGuiKey_GamepadFaceUp},      {"Back", ImGuiKey_GamepadBack},     {"Guide", ImGuiKey_None},
    {"Start", ImGuiKey_GamepadStart},   {"LS", ImGuiKey_GamepadL3},         {"RS", ImGuiKey_GamepadR3},
    {"LB", ImGuiKey_GamepadL1},         {"RB", ImGuiKey_GamepadR1},         {"Up", ImGuiKey_GamepadDpadUp},
    {"Down", ImGuiKey_GamepadDpadDown}, {"Left", ImGuiKey_GamepadDpadLeft}, {"Right", ImGuiKey_GamepadDpadRight},
};
static_assert(std::size(gamepad_buttons) == VISOR_GAMEPAD_RIGHT + 1);

}  // namespace

std::string key_name(std::uint32_t key) {
    const KeyRun* run = find_run(key);
    if (!run) return {};
    if (!run->name) return {static_cast<char>('A' + key - run->first)};
    return run->count == 1 ? run->name : run->name + std::to_string(run->first_number + key - run->first);
}

ImGuiKey imgui_key(std::uint32_t key) {
    const std::uint32_t modifier = key - VISOR_KEY_LEFT_CTRL;
    if (modifier < modifier_keys) return static_cast<ImGuiKey>(ImGuiKey_LeftCtrl + modifier);
    const KeyRun* run = find_run(key);
    return run ? static_cast<ImGuiKey>(run->imgui + (key - run->first)) : ImGuiKey_None;
}

bool is_character_key(std::uint32_t key) {
    return (key >= VISOR_KEY_A && key <= VISOR_KEY_0) || (key >= VISOR_KEY_SPACE && key <= VISOR_KEY_SLASH) ||
           (key >= VISOR_KEY_PAD_DIVIDE && key <= VISOR_KEY_PAD_PERIOD && key != VISOR_KEY_PAD_ENTER);
}

std::string_view gamepad_button_name(std::uint32_t button) {
    return button < std::size(gamepad_buttons) ? gamepad_buttons[button].name : "";
}

ImGuiKey imgui_gamepad_key(std::uint32_t button) {
    return button < std::size(gamepad_buttons) ? gamepad_buttons[button].imgui : ImGuiKey_None;
}

}  // namespace visor
