// The frame of a table whose owner puts the cells and orders the rows.
#pragma once

#include <span>

#include "overlay/views/canvas.hpp"

namespace visor {

struct PlainColumn {
    const char* title = "";
    float width = 0;  // at scale 1, of a column whose title is at the right; 0 shares the rest, for text
    bool hidden = false;
    ImGuiTableColumnFlags sorting = ImGuiTableColumnFlags_NoSort;
    float share = 1;  // of the rest, against the other columns of text
};

inline void put_plain_title(const PlainColumn& column) {
    if (column.width == 0) return ImGui::TableHeader(column.title);
    Rect cell = Rect::at(ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()});
    if (ImGui::TableGetColumnFlags() & ImGuiTableColumnFlags_IsSorted) cell.cut_right(px(20));
    ImGui::PushID(column.title);
    ImGui::TableHeader("");
    ImGui::PopID();
    Canvas(*ImGui::GetWindowDrawList()).text_right(cell, colors::text, column.title);
}

// It fills the rest of the current ImGui window. If this returns true, call ImGui::EndTable().
inline bool begin_plain_table(const char* id, std::span<const PlainColumn> columns, ImGuiTableFlags flags = 0) {
    flags |= ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX;
    if (columns.front().sorting != ImGuiTableColumnFlags_NoSort) flags |= ImGuiTableFlags_Sortable;
    if (!ImGui::BeginTable(id, static_cast<int>(columns.size()), flags)) return false;
    for (const PlainColumn& column : columns) {
        const int sizing = column.width > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch;
        ImGui::TableSetupColumn(column.title,
                                sizing | column.sorting | (column.hidden ? ImGuiTableColumnFlags_Disabled : 0),
                                column.width > 0 ? px(column.width) : column.share);
    }
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
    for (const PlainColumn& column : columns) {
        if (ImGui::TableNextColumn()) put_plain_title(column);
    }
    return true;
}

// Leaves the cursor in the first cell. True if the row was clicked.
inline bool begin_plain_row(int id, bool selected) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    return put_row_button(id, selected);
}

// It ends in an ellipsis if the cell is too narrow, and is then shown whole under the mouse.
inline void put_fitted_text(std::string_view text, ImU32 color = colors::text) {
    const Canvas canvas(*ImGui::GetWindowDrawList());
    const ImVec2 size{ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()};
    const Rect cell = Rect::at(ImGui::GetCursorScreenPos(), size);
    canvas.text(cell, ImGui::GetColorU32(color), text);
    ImGui::Dummy({0, size.y});
    if (!ImGui::IsWindowHovered() || !ImGui::IsMouseHoveringRect(cell.min(), cell.max())) return;
    if (canvas.width_of(text) <= size.x || !ImGui::BeginTooltip()) return;
    ImGui::PushTextWrapPos(std::min(px(720), ImGui::GetIO().DisplaySize.x - px(40)));
    put_text(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

}  // namespace visor
