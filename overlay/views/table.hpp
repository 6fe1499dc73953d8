// The panel's tables: cells that the query thread has written, under titles that sort them.
#pragma once

#include <span>

#include "overlay/views/canvas.hpp"
#include "overlay/views/inspection.hpp"

namespace visor {

struct TableColumn {
    const char* title;
    float width = 0;        // of numbers, at scale 1; 0 for text, which shares what is left
    float least_table = 0;  // a narrower table leaves it out
};

struct Cell {
    std::string text;
    double number = 0;  // what a column of numbers is sorted by
    ImU32 color = colors::text;
    ImU32 swatch = 0;
};

Cell count_cell(std::uint64_t count);
Cell time_cell(Time length);
Cell bytes_cell(std::uint64_t bytes);
Cell site_cell(const Site& site);
// None is "outside any zone".
Cell zone_cell(const Snapshot& snapshot, SiteId zone);
Cell track_cell(const Snapshot& snapshot, TrackId track);

struct TableRow {
    std::vector<Cell> cells;
    SiteId site{};  // what it stands for, if anything
    Time time = 0;
};

using TableRows = std::vector<TableRow>;

// Tables of single events list no more than this, and say so.
constexpr std::size_t most_table_rows = 1000;

// ImGui::BeginTable() for the rest of the window, with the titles. It starts sorted by `sorted_column`, if any.
bool begin_table(std::span<const TableColumn> columns, std::optional<std::size_t> sorted_column = {});
// For after ImGui::EndTable(). `corner` is where the table began.
void put_under_titles(ImVec2 corner, std::string_view text);

// Fills the rest of the window; the rows keep their order until a title is clicked. Returns the row that was clicked.
const TableRow* put_table(std::span<const TableColumn> columns, const TableRows& rows, std::string_view if_empty,
                          SiteId selected = SiteId::none);

// Each gets a window of its own. In a narrow panel they are one above the other.
void put_side_by_side(float first_share, const std::function<void()>& first, const std::function<void()>& second);

// Stays on this line if `width` fits in it.
void same_line_if_room(float width, float spacing = -1);

struct RangeQuestion {
    SnapshotPtr snapshot;
    TimeRange range;

    bool operator==(const RangeQuestion&) const = default;
};

// Asks, and shows the latest answer: faint if it is to an earlier question, so that it is not taken for this one's.
template <typename Question, typename Answer>
void put_answer(Query<Question, Answer>& query, const Question& question, const auto& show) {
    query.receive();
    query.ask(question);
    if (!query.answer()) return put_text("Reading the history…", colors::dim_text);
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, query.answer_to(question) ? 1.0F : 0.45F);
    show(*query.answer());
    ImGui::PopStyleVar();
}

}  // namespace visor
