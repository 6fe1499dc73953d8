#include "overlay/views/theme.hpp"

#include <algorithm>
#include <array>
#include <cmath>

extern "C" const unsigned char visor_font[];
extern "C" const int visor_font_size;

namespace visor {
namespace {

// No reds, and neighbouring hues differ in lightness, so that they stay apart without colour vision.
constexpr std::array<std::uint32_t, 12> palette = {0x6FB3E8, 0xE3B45A, 0x4DB79B, 0xB9A0E8, 0xDCD77E, 0x5E8FDB,
                                                   0xA4D9C8, 0xCF94BE, 0x8FB860, 0xB5CDF2, 0xC9A583, 0x49AEC2};

void set_colors(ImGuiStyle& style) {
    const auto set = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) {
            style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
        }
    };
    set(colors::text, {ImGuiCol_Text});
    set(colors::dim_text, {ImGuiCol_TextDisabled});
    set(with_alpha(colors::panel, 244), {ImGuiCol_WindowBg});
    set(colors::popup, {ImGuiCol_PopupBg});
    set(colors::rule, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
    set(colors::stripe, {ImGuiCol_TableRowBgAlt});
    set(0, {ImGuiCol_Tab, ImGuiCol_ScrollbarBg});
    set(rgb(0x272D38), {ImGuiCol_Button, ImGuiCol_FrameBg, ImGuiCol_TabSelected, ImGuiCol_TableHeaderBg});
    set(rgb(0x364050), {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgHovered, ImGuiCol_TabHovered, ImGuiCol_HeaderHovered});
    set(rgb(0x34527A), {ImGuiCol_ButtonActive, ImGuiCol_FrameBgActive, ImGuiCol_Header, ImGuiCol_HeaderActive});
    set(colors::accent, {ImGuiCol_CheckMark, ImGuiCol_TabSelectedOverline, ImGuiCol_SeparatorHovered});
}

}  // namespace

ImU32 site_color(const Site& site) {
    if (site.color != 0) return rgb(site.color);
    if (site.waiting) return colors::waiting;
    std::uint32_t hash = 2166136261U;  // FNV-1a
    for (const char byte : site.title()) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
    }
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    hash ^= hash >> 13;
    // Three shades of each hue make it rare for a zone to look like its neighbour.
    const std::uint32_t hue = palette[(hash >> 8) % palette.size()];
    const std::uint32_t shade = (hash >> 20) % 3;
    const std::uint32_t eighth = hue >> 3 & 0x1F1F1F;
    return rgb(shade == 0 ? hue : shade == 1 ? hue - eighth : hue - 2 * eighth + 0x3E3E3E);
}

ImU32 severity_color(VisorSeverity severity) {
    if (severity >= VISOR_SEVERITY_ERROR) return colors::problem;
    if (severity == VISOR_SEVERITY_WARNING) return colors::warning;
    return severity == VISOR_SEVERITY_INFO ? colors::text : colors::dim_text;
}

ImU32 text_color_on(ImU32 background) {
    const ImU32 luma = 3 * (background >> IM_COL32_R_SHIFT & 255) + 6 * (background >> IM_COL32_G_SHIFT & 255) +
                       (background >> IM_COL32_B_SHIFT & 255);
    return luma > 1200 && background >> IM_COL32_A_SHIFT > 160 ? colors::dark_text : colors::text;
}

void load_font() {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.RasterizerMultiply = 1.15F;
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.TexMinHeight = 256;
    atlas.AddFontFromMemoryTTF(const_cast<unsigned char*>(visor_font), visor_font_size, 0, &config);
}

void apply_theme(float scale) {
    ImGuiStyle style;
    style.WindowPadding = {8, 6};
    style.FramePadding = {8, 3};
    style.ItemSpacing = {6, 4};
    style.CellPadding = {6, 2};
    style.WindowBorderSize = 0;
    style.FrameRounding = 3;
    style.PopupRounding = 4;
    style.TabRounding = 3;
    style.ScrollbarSize = 11;
    style.TabBarOverlineSize = 2;
    style.ScaleAllSizes(scale);
    style.MouseCursorScale = std::max(1.0F, style.MouseCursorScale);  // it was rounded down
    style.FontSizeBase = 15;
    style.FontScaleDpi = scale;
    set_colors(style);
    ImGui::GetStyle() = style;
}

}  // namespace visor
