// The look: colours, the font and sizes. Red means over budget and nothing else.
#pragma once

#include <algorithm>

#include <imgui_internal.h>

#include "worker/model/basics.hpp"

namespace visor {

constexpr ImU32 rgb(std::uint32_t hex, std::uint32_t alpha = 255) {
    return IM_COL32(hex >> 16 & 255, hex >> 8 & 255, hex & 255, alpha);
}

constexpr ImU32 with_alpha(ImU32 color, std::uint32_t alpha) {
    return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

namespace colors {
constexpr ImU32 panel = rgb(0x12151B, 232);
constexpr ImU32 popup = rgb(0x1F242D, 252);
constexpr ImU32 header = rgb(0x1F242D);
constexpr ImU32 well = rgb(0x000000, 80);
constexpr ImU32 stripe = rgb(0xFFFFFF, 8);
constexpr ImU32 rule = rgb(0xFFFFFF, 24);
constexpr ImU32 text = rgb(0xEEF1F6);
constexpr ImU32 dim_text = rgb(0xA0A9B8);
constexpr ImU32 dark_text = rgb(0x0C0F14);
constexpr ImU32 accent = rgb(0x8CC4FF);
constexpr ImU32 cpu = rgb(0x62B8F5);
constexpr ImU32 cpu_bar = rgb(0x3B7FB8);
constexpr ImU32 gpu = rgb(0xF2C94C);
constexpr ImU32 frame = rgb(0x434C5C);
constexpr ImU32 frame_edge = rgb(0xEEF1F6, 110);
constexpr ImU32 waiting = rgb(0x3C4350);
constexpr ImU32 over_budget = rgb(0xE5484D);
constexpr ImU32 over_budget_waiting = rgb(0x96343A);
constexpr ImU32 over_budget_text = rgb(0xFF8589);
constexpr ImU32 plot = rgb(0x5FD0B0);
constexpr ImU32 lock_wait = rgb(0xF5933D);
constexpr ImU32 contended_hold = rgb(0x7FA8F0);
constexpr ImU32 quiet_hold = rgb(0x5A667C);
constexpr ImU32 running = rgb(0x3F8F6B);
constexpr ImU32 stack_cost = rgb(0xFF7AD9);
constexpr ImU32 warning = rgb(0xF2C94C);
constexpr ImU32 problem = rgb(0xD98CFF);  // errors, and whatever was lost
}  // namespace colors

// The game's choice, or else one that follows from the name and so is the same in every run.
ImU32 site_color(const Site& site);
ImU32 severity_color(VisorSeverity severity);
// Dark or light, whichever reads better on `background`.
ImU32 text_color_on(ImU32 background);

// These act on the current ImGui context.
void load_font();
void apply_theme(float scale);
inline float display_scale() {
    return GImGui->Style.FontScaleDpi;
}
// A length at scale 1, in whole pixels of the display.
inline float px(float length) {
    return std::max(1.0F, static_cast<float>(static_cast<int>(length * display_scale() + 0.25F)));
}

}  // namespace visor
