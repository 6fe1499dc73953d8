#include "plugin/vulkan_layer/keys.hpp"

#include <linux/input-event-codes.h>

#include <array>

#include <visor/overlay.h>

namespace visor::layer {
namespace {

constexpr std::array<std::uint8_t, 256> keys_by_code = [] {
    std::array<std::uint8_t, 256> keys{};
    const auto run = [&](int key, std::initializer_list<int> codes) {
        for (const int code : codes) {
            keys[code] = static_cast<std::uint8_t>(key++);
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

}  // namespace

std::uint32_t key_of(std::uint32_t code) {
    return code < keys_by_code.size() ? keys_by_code[code] : 0;
}

std::uint32_t KeysDown::modifiers() const {
    const auto held = [&](int left, int right, std::uint32_t bit) { return down_[left] || down_[right] ? bit : 0; };
    return held(KEY_LEFTCTRL, KEY_RIGHTCTRL, VISOR_MODIFIER_CTRL) |
           held(KEY_LEFTSHIFT, KEY_RIGHTSHIFT, VISOR_MODIFIER_SHIFT) |
           held(KEY_LEFTALT, KEY_RIGHTALT, VISOR_MODIFIER_ALT) |
           held(KEY_LEFTMETA, KEY_RIGHTMETA, VISOR_MODIFIER_SUPER);
}

}  // namespace visor::layer
