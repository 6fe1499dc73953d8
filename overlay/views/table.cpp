#include "overlay/views/table.hpp"

#include <cmath>

#include "overlay/views/plain_table.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

std::vector<const TableRow*> in_chosen_order(std::span<const TableColumn> columns, const TableRows& rows) {
    std::vector<const TableRow*> order(rows.size());
    std::ranges::transform(rows, order.begin(), [](const TableRow& row) { return &row; });
    const ImGuiTableSortSpecs* sort = ImGui::TableGetSortSpecs();
    if (!sort || sort->SpecsCount == 0) return order;
    const auto column = static_cast<std::size_t>(sort->Specs->ColumnIndex);
    const bool descending = sort->Specs->SortDirection == ImGuiSortDirection_Descending;
    std::ranges::stable_sort(order, [&](const TableRow* a, const TableRow* b) {
        const Cell& first = (descending ? b : a)->cells[column];
        const Cell& second = (descending ? a : b)->cells[column];
        return columns[column].width > 0 ? first.number < second.number : first.text < second.text;
    });
    return order;
}

void put_cell(const Cell& cell, bool is_number) {
    if (is_number) return put_text_right(cell.text, cell.color);
    if (cell.swatch != 0) put_swatch(cell.swatch);
    put_fitted_text(cell.text, cell.color);
}

}  // namespace

Cell count_cell(std::uint64_t count) {
    return {format_count(count), static_cast<double>(count), count == 0 ? colors::dim_text : colors::text};
}

Cell time_cell(Time length) {
    return {format_time(length), static_cast<double>(length), length == 0 ? colors::dim_text : colors::text};
}

Cell bytes_cell(std::uint64_t bytes) {
    return {format_bytes(bytes), static_cast<double>(bytes), bytes == 0 ? colors::dim_text : colors::text};
}

Cell site_cell(const Site& site) {
    return {.text = site_name(site), .swatch = site_color(site)};
}

Cell zone_cell(const Snapshot& snapshot, SiteId zone) {
    if (zone == SiteId::none) return {.text = "outside any zone", .color = colors::dim_text};
    return site_cell(snapshot.site(zone));
}

Cell track_cell(const Snapshot& snapshot, TrackId track) {
    if (track == TrackId::none) return {.text = "unknown", .color = colors::dim_text};
    return {track_name(snapshot.track(track))};
}

bool begin_table(std::span<const TableColumn> columns, std::optional<std::size_t> sorted_column) {
    const float width = ImGui::GetContentRegionAvail().x;
    std::vector<PlainColumn> plain;
    for (const TableColumn& column : columns) {
        const int sorting = (column.width > 0 ? ImGuiTableColumnFlags_PreferSortDescending : 0) |
                            (plain.size() == sorted_column ? ImGuiTableColumnFlags_DefaultSort : 0);
        // Text that a narrow table can do without gets less room.
        plain.push_back({column.title, column.width, width < column.least_table * display_scale(), sorting,
                         column.least_table == 0 ? 2.0F : 1.0F});
    }
    return begin_plain_table(columns.front().title, plain, sorted_column ? 0 : ImGuiTableFlags_SortTristate);
}

void put_under_titles(ImVec2 corner, std::string_view text) {
    const ImVec2 size{ImGui::GetContentRegionAvail().x, 0};
    const Rect rect = Rect::at(corner + ImVec2(0, ImGui::GetFrameHeight()), size).inset(px(6), px(6));
    Canvas(*ImGui::GetWindowDrawList()).paragraph(rect, colors::dim_text, text);
}

const TableRow* put_table(std::span<const TableColumn> columns, const TableRows& rows, std::string_view if_empty,
                          SiteId selected) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (!begin_table(columns)) return nullptr;
    const std::vector<const TableRow*> order = in_chosen_order(columns, rows);
    const TableRow* clicked = nullptr;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(order.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const TableRow& row = *order[index];
            ImGui::TableNextRow();
            for (std::size_t column = 0; column < columns.size(); ++column) {
                const bool is_shown = ImGui::TableNextColumn();
                if (column == 0 && put_row_button(index, selected != SiteId::none && row.site == selected)) {
                    clicked = &row;
                }
                if (is_shown) put_cell(row.cells[column], columns[column].width > 0);
            }
        }
    }
    ImGui::EndTable();
    if (rows.empty()) put_under_titles(corner, if_empty);
    return clicked;
}

void put_side_by_side(float first_share, const std::function<void()>& first, const std::function<void()>& second) {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const bool is_wide = room.x >= px(760);
    const ImVec2 size = is_wide ? ImVec2(std::floor(room.x * first_share), 0) : ImVec2(0, std::floor(room.y / 2));
    if (ImGui::BeginChild("first", size, 0, ImGuiWindowFlags_NoScrollbar)) first();
    ImGui::EndChild();
    if (is_wide) ImGui::SameLine(0, px(12));
    if (ImGui::BeginChild("second", {}, 0, ImGuiWindowFlags_NoScrollbar)) second();
    ImGui::EndChild();
}

void same_line_if_room(float width, float spacing) {
    ImGui::SameLine(0, spacing);
    if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
}

}  // namespace visor
