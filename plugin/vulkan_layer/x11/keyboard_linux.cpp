#include "plugin/vulkan_layer/x11/keyboard.hpp"

#include <linux/input-event-codes.h>

#include <array>
#include <span>

#include <imgui_internal.h>

#include <visor/overlay.h>

namespace visor::layer::x11 {
namespace {

// X servers on Linux, Xwayland among them, number keys as the kernel does, plus this.
constexpr int code_offset = 8;

constexpr std::array<std::uint8_t, 256> keys_by_code = [] {
    std::array<std::uint8_t, 256> keys{};
    const auto run = [&](int key, std::initializer_list<int> codes) {
        for (const int code : codes) {
            keys[code + code_offset] = static_cast<std::uint8_t>(key++);
        }
    };
    run(VISOR_KEY_A, {KEY_A, KEY_B, KEY_C, KEY_D, KEY_E, KEY_F, KEY_G, KEY_H, KEY_I, KEY_J, KEY_K, KEY_L, KEY_M,
                      KEY_N, KEY_O, KEY_P, KEY_Q, KEY_R, KEY_S, KEY_T, KEY_U, KEY_V, KEY_W, KEY_X, KEY_Y, KEY_Z});
    run(VISOR_KEY_1, {KEY_1, KEY_2, KEY_3, KEY_4, KEY_5, KEY_6, KEY_7, KEY_8, KEY_9, KEY_0});
    run(VISOR_KEY_ENTER, {KEY_ENTER, KEY_ESC, KEY_BACKSPACE, KEY_TAB, KEY_SPACE});
    run(VISOR_KEY_MINUS, {KEY_MINUS, KEY_EQUAL, KEY_LEFTBRACE, KEY_RIGHTBRACE, KEY_BACKSLASH});
    run(VISOR_KEY_SEMICOLON, {KEY_SEMICOLON, KEY_APOSTROPHE, KEY_GRAVE, KEY_COMMA, KEY_DOT, KEY_SLASH, KEY_CAPSLOCK});
    run(VISOR_KEY_F1,
        {KEY_F1, KEY_F2, KEY_F3, KEY_F4, KEY_F5, KEY_F6, KEY_F7, KEY_F8, KEY_F9, KEY_F10, KEY_F11, KEY_F12});
    run(VISOR_KEY_PRINT_SCREEN, {KEY_SYSRQ, KEY_SCROLLLOCK, KEY_PAUSE, KEY_INSERT, KEY_HOME, KEY_PAGEUP, KEY_DELETE});
    run(VISOR_KEY_END, {KEY_END, KEY_PAGEDOWN, KEY_RIGHT, KEY_LEFT, KEY_DOWN, KEY_UP});
    run(VISOR_KEY_NUM_LOCK, {KEY_NUMLOCK, KEY_KPSLASH, KEY_KPASTERISK, KEY_KPMINUS, KEY_KPPLUS, KEY_KPENTER});
    run(VISOR_KEY_PAD_1,
        {KEY_KP1, KEY_KP2, KEY_KP3, KEY_KP4, KEY_KP5, KEY_KP6, KEY_KP7, KEY_KP8, KEY_KP9, KEY_KP0, KEY_KPDOT});
    run(VISOR_KEY_F13,
        {KEY_F13, KEY_F14, KEY_F15, KEY_F16, KEY_F17, KEY_F18, KEY_F19, KEY_F20, KEY_F21, KEY_F22, KEY_F23, KEY_F24});
    run(VISOR_KEY_LEFT_CTRL, {KEY_LEFTCTRL, KEY_LEFTSHIFT, KEY_LEFTALT, KEY_LEFTMETA});
    run(VISOR_KEY_RIGHT_CTRL, {KEY_RIGHTCTRL, KEY_RIGHTSHIFT, KEY_RIGHTALT, KEY_RIGHTMETA});
    return keys;
}();

// Symbols in Latin-1 are their own characters, and those from this one on are Unicode's.
constexpr xcb_keysym_t first_unicode_symbol = 0x0100'0000;

// 0 for any other symbol.
char32_t character_of(xcb_keysym_t symbol) {
    if ((symbol >= 0x20 && symbol < 0x7F) || (symbol >= 0xA0 && symbol <= 0xFF)) return symbol;
    const xcb_keysym_t character = symbol - first_unicode_symbol;
    return character >= 0x100 && character <= 0x10FFFF ? character : 0;
}

}  // namespace

std::uint32_t key_of(xcb_keycode_t code) {
    return keys_by_code[code];
}

std::string text_of_press(const Connection& connection, const xcb_key_press_event_t& press) {
    if ((press.state & (XCB_MOD_MASK_CONTROL | XCB_MOD_MASK_1 | XCB_MOD_MASK_4)) != 0) return {};
    const Xcb& xcb = connection.xcb;
    const Reply<xcb_get_keyboard_mapping_reply_t> mapping(xcb.get_keyboard_mapping_reply(
        connection.get(), xcb.get_keyboard_mapping(connection.get(), press.detail, 1), nullptr));
    if (!mapping) return {};
    const std::span<const xcb_keysym_t> symbols(xcb.get_keyboard_mapping_keysyms(mapping.get()),
                                                xcb.get_keyboard_mapping_keysyms_length(mapping.get()));
    // They come in pairs, plain and shifted: the first layout, the second, then the first with AltGr.
    const std::size_t pair = (press.state & XCB_MOD_MASK_5) != 0 ? 4 : 0;
    if (pair + 1 >= symbols.size()) return {};
    const bool capital = (press.state & XCB_MOD_MASK_LOCK) != 0 && symbols[pair] >= 'a' && symbols[pair] <= 'z';
    const bool shifted = ((press.state & XCB_MOD_MASK_SHIFT) != 0) != capital && symbols[pair + 1] != XCB_NO_SYMBOL;
    const char32_t character = character_of(symbols[pair + (shifted ? 1 : 0)]);
    if (character == 0) return {};
    std::array<char, 5> utf8{};
    ImTextCharToUtf8(utf8.data(), character);
    return utf8.data();
}

std::uint32_t KeysDown::modifiers() const {
    const auto held = [&](int left, int right, std::uint32_t bit) {
        return down_[left + code_offset] || down_[right + code_offset] ? bit : 0;
    };
    return held(KEY_LEFTCTRL, KEY_RIGHTCTRL, VISOR_MODIFIER_CTRL) |
           held(KEY_LEFTSHIFT, KEY_RIGHTSHIFT, VISOR_MODIFIER_SHIFT) |
           held(KEY_LEFTALT, KEY_RIGHTALT, VISOR_MODIFIER_ALT) |
           held(KEY_LEFTMETA, KEY_RIGHTMETA, VISOR_MODIFIER_SUPER);
}

}  // namespace visor::layer::x11
