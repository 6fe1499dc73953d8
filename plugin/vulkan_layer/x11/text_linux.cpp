#include "plugin/vulkan_layer/x11/text.hpp"

#include <array>
#include <span>

#include <imgui_internal.h>

namespace visor::layer::x11 {
namespace {

// Symbols in Latin-1 are their own characters, and those from this one on are Unicode's.
constexpr xcb_keysym_t first_unicode_symbol = 0x0100'0000;

// 0 for any other symbol.
char32_t character_of(xcb_keysym_t symbol) {
    if ((symbol >= 0x20 && symbol < 0x7F) || (symbol >= 0xA0 && symbol <= 0xFF)) return symbol;
    const xcb_keysym_t character = symbol - first_unicode_symbol;
    return character >= 0x100 && character <= 0x10FFFF ? character : 0;
}

}  // namespace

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

}  // namespace visor::layer::x11
