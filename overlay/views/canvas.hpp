// Drawing straight into an ImGui draw list. Text here is never a format string or an id.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "overlay/views/theme.hpp"

namespace visor {

struct Rect {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;

    static Rect at(ImVec2 corner, ImVec2 size) { return {corner.x, corner.y, corner.x + size.x, corner.y + size.y}; }

    float width() const { return right - left; }
    float height() const { return bottom - top; }
    ImVec2 min() const { return {left, top}; }
    ImVec2 max() const { return {right, bottom}; }
    bool contains(ImVec2 point) const {
        return left <= point.x && point.x < right && top <= point.y && point.y < bottom;
    }
    Rect inset(float x, float y) const { return {left + x, top + y, right - x, bottom - y}; }
    Rect between(float new_left, float new_right) const { return {new_left, top, new_right, bottom}; }

    // These take a strip off one side and return it.
    Rect cut_top(float size) { return {left, std::exchange(top, top + size), right, top}; }
    Rect cut_bottom(float size) {
        bottom -= size;
        return {left, bottom, right, bottom + size};
    }
    Rect cut_left(float size) { return {std::exchange(left, left + size), top, left, bottom}; }
    Rect cut_right(float size) {
        right -= size;
        return {right, top, right + size, bottom};
    }
};

class Canvas {
public:
    explicit Canvas(ImDrawList& draw_list);

    void fill(const Rect& rect, ImU32 color) const { list.AddRectFilled(rect.min(), rect.max(), color); }
    void panel(const Rect& rect, ImU32 color) const { list.AddRectFilled(rect.min(), rect.max(), color, px(5)); }
    void outline(const Rect& rect, ImU32 color, float thickness) const;
    void hatch(const Rect& rect, ImU32 color) const;

    // Text is centred between the rectangle's top and bottom, and ends in an ellipsis if it does not fit.
    void text(const Rect& rect, ImU32 color, std::string_view text) const { draw_fitted(rect, color, text); }
    // These take the room that they used, and `gap` more, off the rectangle.
    void text_left(Rect& rect, ImU32 color, std::string_view text, float gap = 0) const;
    void text_right(Rect& rect, ImU32 color, std::string_view text, float gap = 0) const;
    void text_centred(const Rect& rect, ImU32 color, std::string_view text) const;
    float width_of(std::string_view text) const;

    // Wrapped at the rectangle's right side, from its top.
    void paragraph(const Rect& rect, ImU32 color, std::string_view text) const;
    ImVec2 size_of_paragraph(std::string_view text, float width) const;

    Canvas with_font_size(float size) const;
    Canvas small() const { return with_font_size(std::max(12.0F, px(13))); }

    ImDrawList& list;

private:
    // Returns the width that it took.
    float draw_fitted(const Rect& rect, ImU32 color, std::string_view text) const;

    ImFont* font_;
    float font_size_;
};

// Clips a canvas while it lives.
class Clip {
public:
    Clip(const Canvas& canvas, const Rect& rect) : list_(canvas.list) {
        list_.PushClipRect(rect.min(), rect.max(), true);
    }
    ~Clip() { list_.PopClipRect(); }
    Clip(const Clip&) = delete;
    Clip& operator=(const Clip&) = delete;

private:
    ImDrawList& list_;
};

// Fills thousands of rectangles at a few nanoseconds each. Nothing else may draw while it lives.
class RectBatch {
public:
    explicit RectBatch(const Canvas& canvas);
    ~RectBatch() { list_.PrimUnreserve(6 * room_, 4 * room_); }
    RectBatch(const RectBatch&) = delete;
    RectBatch& operator=(const RectBatch&) = delete;

    void fill(const Rect& rect, ImU32 color) {
        if (room_ == 0) {
            room_ = 128;
            list_.PrimReserve(6 * room_, 4 * room_);
        }
        --room_;
        ImDrawVert* vertex = std::exchange(list_._VtxWritePtr, list_._VtxWritePtr + 4);
        ImDrawIdx* index = std::exchange(list_._IdxWritePtr, list_._IdxWritePtr + 6);
        const unsigned first = std::exchange(list_._VtxCurrentIdx, list_._VtxCurrentIdx + 4);
        vertex[0] = {{rect.left, rect.top}, white_, color};
        vertex[1] = {{rect.right, rect.top}, white_, color};
        vertex[2] = {{rect.right, rect.bottom}, white_, color};
        vertex[3] = {{rect.left, rect.bottom}, white_, color};
        index[0] = index[3] = static_cast<ImDrawIdx>(first);
        index[1] = static_cast<ImDrawIdx>(first + 1);
        index[2] = index[4] = static_cast<ImDrawIdx>(first + 2);
        index[5] = static_cast<ImDrawIdx>(first + 3);
    }

private:
    ImDrawList& list_;
    ImVec2 white_;
    int room_ = 0;
};

// ImGui widgets for text that may be the game's.
void put_text(std::string_view text, ImU32 color = colors::text);
void put_wrapped_text(std::string_view text, ImU32 color = colors::text);
void put_text_right(std::string_view text, ImU32 color = colors::text);
void put_swatch(ImU32 color);
// For the first cell of a table's row: makes the whole row a button, with no label. True if clicked.
bool put_row_button(int id, bool selected);

}  // namespace visor
