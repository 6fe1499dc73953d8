#include "overlay/views/canvas.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include <imgui_internal.h>

namespace visor {

Canvas::Canvas(ImDrawList& draw_list) : list(draw_list), font_(ImGui::GetFont()), font_size_(ImGui::GetFontSize()) {}

Canvas Canvas::with_font_size(float size) const {
    Canvas resized = *this;
    resized.font_size_ = size;
    return resized;
}

void Canvas::outline(const Rect& rect, ImU32 color, float thickness) const {
    fill({rect.left, rect.top, rect.right, rect.top + thickness}, color);
    fill({rect.left, rect.bottom - thickness, rect.right, rect.bottom}, color);
    fill(rect.between(rect.left, rect.left + thickness), color);
    fill(rect.between(rect.right - thickness, rect.right), color);
}

void Canvas::hatch(const Rect& rect, ImU32 color) const {
    const float spacing = px(10);
    const int lines = static_cast<int>((rect.width() + rect.height()) / spacing);
    for (int line = 1; line <= lines; ++line) {
        // Each rises to the right, from the left or the bottom edge to the top or the right one.
        const float reach = static_cast<float>(line) * spacing;
        const float down = std::min(reach, rect.height());
        const float across = std::min(reach, rect.width());
        list.AddLine({rect.left + reach - down, rect.top + down - 1},
                     {rect.left + across - 1, rect.top + reach - across}, color, px(1));
    }
}

float Canvas::draw_fitted(const Rect& rect, ImU32 color, std::string_view text) const {
    if (text.empty() || rect.width() <= 0) return 0;
    const auto put = [&](std::string_view fitted) {
        const ImVec2 corner{rect.left, std::floor(rect.top + (rect.height() - font_size_) / 2)};
        list.AddText(font_, font_size_, corner, color, fitted.data(), fitted.data() + fitted.size());
    };
    constexpr std::string_view ellipsis = "…";
    const float room_before_ellipsis = rect.width() - 0.6F * font_size_;
    ImFontBaked& baked = *font_->GetFontBaked(font_size_);
    std::array<char, 512> shortened;
    std::size_t kept = 0;
    float width = 0;
    for (std::size_t at = 0; at < text.size() && width <= rect.width() + 1;) {
        unsigned character = static_cast<unsigned char>(text[at]);
        at += character < 0x80 ? 1 : ImTextCharFromUtf8(&character, &text[at], text.data() + text.size());
        width += baked.GetCharAdvance(static_cast<ImWchar>(character));
        if (width <= room_before_ellipsis && at + ellipsis.size() <= shortened.size()) kept = at;
    }
    if (width <= rect.width() + 1) {
        put(text);
        return std::ceil(width);
    }
    if (kept == 0) return rect.width();
    text.copy(shortened.data(), kept);
    ellipsis.copy(shortened.data() + kept, ellipsis.size());
    put({shortened.data(), kept + ellipsis.size()});
    return rect.width();
}

void Canvas::text_left(Rect& rect, ImU32 color, std::string_view text, float gap) const {
    rect.left += draw_fitted(rect, color, text) + gap;
}

void Canvas::text_right(Rect& rect, ImU32 color, std::string_view text, float gap) const {
    const float width = width_of(text);
    this->text(rect.between(std::max(rect.left, rect.right - width), rect.right + 1), color, text);
    rect.right -= width + gap;
}

void Canvas::text_centred(const Rect& rect, ImU32 color, std::string_view text) const {
    this->text(rect.inset(std::max(0.0F, (rect.width() - width_of(text)) / 2 - 1), 0), color, text);
}

float Canvas::width_of(std::string_view text) const {
    if (text.empty()) return 0;
    return std::ceil(font_->CalcTextSizeA(font_size_, FLT_MAX, 0, text.data(), text.data() + text.size()).x);
}

void Canvas::paragraph(const Rect& rect, ImU32 color, std::string_view text) const {
    if (text.empty()) return;
    list.AddText(font_, font_size_, rect.min(), color, text.data(), text.data() + text.size(), rect.width());
}

ImVec2 Canvas::size_of_paragraph(std::string_view text, float width) const {
    if (text.empty()) return {};
    const ImVec2 size = font_->CalcTextSizeA(font_size_, FLT_MAX, width, text.data(), text.data() + text.size());
    return {std::ceil(size.x), std::ceil(size.y)};
}

RectBatch::RectBatch(const Canvas& canvas) : list_(canvas.list), white_(ImGui::GetFontTexUvWhitePixel()) {}

void put_text(std::string_view text, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopStyleColor();
}

void put_wrapped_text(std::string_view text, ImU32 color) {
    ImGui::PushTextWrapPos(0);
    put_text(text, color);
    ImGui::PopTextWrapPos();
}

void put_text_right(std::string_view text, ImU32 color) {
    const ImVec2 size{ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()};
    Rect rect = Rect::at(ImGui::GetCursorScreenPos(), size);
    Canvas(*ImGui::GetWindowDrawList()).text_right(rect, ImGui::GetColorU32(color), text);
    ImGui::Dummy({0, size.y});
}

bool put_row_button(int id, bool selected) {
    ImGui::PushID(id);
    const bool clicked = ImGui::Selectable("", selected, ImGuiSelectableFlags_SpanAllColumns);
    ImGui::PopID();
    ImGui::SameLine(0, 0);
    return clicked;
}

void put_swatch(ImU32 color) {
    const ImVec2 size{px(9), ImGui::GetTextLineHeight()};
    const Rect rect = Rect::at(ImGui::GetCursorScreenPos(), size);
    Canvas(*ImGui::GetWindowDrawList()).fill(rect.inset(0, std::floor((size.y - size.x) / 2)), color);
    ImGui::Dummy(size);
    ImGui::SameLine();
}

}  // namespace visor
