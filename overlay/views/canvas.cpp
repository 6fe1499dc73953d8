#include "overlay/views/canvas.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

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

void Canvas::text(const Rect& rect, ImU32 color, std::string_view text) const {
    if (text.empty() || rect.width() <= 0) return;
    const ImVec4 clip{rect.left - 1, -FLT_MAX, rect.right, FLT_MAX};
    list.AddText(font_, font_size_, {rect.left, std::floor(rect.top + (rect.height() - font_size_) / 2)}, color,
                 text.data(), text.data() + text.size(), 0, &clip);
}

void Canvas::text_left(Rect& rect, ImU32 color, std::string_view text, float gap) const {
    this->text(rect, color, text);
    rect.left += width_of(text) + gap;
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
    Canvas(*ImGui::GetWindowDrawList()).text_right(rect, color, text);
    ImGui::Dummy({0, size.y});
}

void put_swatch(ImU32 color) {
    const ImVec2 size{px(9), ImGui::GetTextLineHeight()};
    const Rect rect = Rect::at(ImGui::GetCursorScreenPos(), size);
    Canvas(*ImGui::GetWindowDrawList()).fill(rect.inset(0, std::floor((size.y - size.x) / 2)), color);
    ImGui::Dummy(size);
    ImGui::SameLine();
}

}  // namespace visor
