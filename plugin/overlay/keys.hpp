// The keys and gamepad buttons of <visor/overlay.h>: how users write them, and what Dear ImGui calls them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <imgui.h>

namespace visor {

constexpr std::uint32_t key_count = 512;

// Such as "F7", "A" or "PageUp". Empty for a key that has no name, which cannot be a hotkey.
std::string key_name(std::uint32_t key);

// ImGuiKey_None for a key that it does not know.
ImGuiKey imgui_key(std::uint32_t key);

// Whether a text field would get a character from it.
bool is_character_key(std::uint32_t key);

constexpr std::uint32_t gamepad_button_count = 32;

// Such as "A", "LB" or "Up". Empty for a button that has no name, which cannot be in a chord.
std::string_view gamepad_button_name(std::uint32_t button);
ImGuiKey imgui_gamepad_key(std::uint32_t button);

}  // namespace visor
