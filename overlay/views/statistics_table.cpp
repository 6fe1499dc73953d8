#include "overlay/views/statistics_table.hpp"

#include "overlay/views/canvas.hpp"
#include "overlay/views/gpu_track.hpp"
#include "worker/queries/frame_work.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

struct Column {
    SiteColumn id;
    const char* title;
    float width;        // at scale 1; 0 for text, which shares what is left
    float least_table;  // a narrower table leaves it out
};

constexpr Column columns[] = {
    {SiteColumn::name, "Zone", 0, 0},           {SiteColumn::context, "Context", 0, 700},
    {SiteColumn::count, "Count", 76, 0},        {SiteColumn::total, "Total", 62, 0},
    {SiteColumn::self, "Self", 62, 0},          {SiteColumn::mean, "Mean", 62, 600},
    {SiteColumn::min, "Min", 62, 700},          {SiteColumn::max, "Max", 62, 0},
    {SiteColumn::location, "Location", 0, 860},
};

void set_up_columns(bool is_gpu, float table_width) {
    for (const Column& column : columns) {
        ImGuiTableColumnFlags flags = ImGuiTableColumnFlags_WidthStretch;
        if (column.width > 0) flags = ImGuiTableColumnFlags_WidthFixed | ImGuiTableColumnFlags_PreferSortDescending;
        if (column.id == SiteColumn::total) flags |= ImGuiTableColumnFlags_DefaultSort;
        if (table_width < px(column.least_table) || (column.id == SiteColumn::context && !is_gpu)) {
            flags |= ImGuiTableColumnFlags_Disabled;
        }
        const float weight = column.id == SiteColumn::name ? 2 : 1;
        ImGui::TableSetupColumn(column.title, flags, column.width > 0 ? px(column.width) : weight);
    }
    ImGui::TableSetupScrollFreeze(0, 1);
}

// ImGui's own titles cannot be put over the right-aligned numbers.
void put_titles() {
    ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
    for (const Column& column : columns) {
        if (!ImGui::TableNextColumn()) continue;
        if (column.width == 0) {
            ImGui::TableHeader(column.title);
            continue;
        }
        Rect cell =
            Rect::at(ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()});
        if (ImGui::TableGetColumnFlags() & ImGuiTableColumnFlags_IsSorted) cell.cut_right(px(20));
        ImGui::PushID(column.title);
        ImGui::TableHeader("");
        ImGui::PopID();
        Canvas(*ImGui::GetWindowDrawList()).text_right(cell, colors::text, column.title);
    }
}

void put_row(Inspection& inspection, int index, const SiteStatistics& entry) {
    const Site& site = inspection.snapshot->site(entry.site);
    const Summary& summary = entry.summary;
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    const bool is_highlighted = inspection.highlighted == entry.site;
    if (put_row_button(index, is_highlighted)) inspection.highlighted = is_highlighted ? SiteId::none : entry.site;
    put_swatch(site_color(site));
    const ImU32 color = site.waiting ? colors::dim_text : colors::text;
    put_text(site_name(site), color);
    if (ImGui::TableNextColumn()) put_text(gpu_context_name(*inspection.snapshot, entry.context), colors::dim_text);
    if (ImGui::TableNextColumn()) put_text_right(format_count(summary.count), color);
    for (const Time time : {summary.total, summary.self, summary.mean(), summary.min, summary.max}) {
        if (ImGui::TableNextColumn()) put_text_right(format_time(time), color);
    }
    if (ImGui::TableNextColumn()) put_text(short_location(site), colors::dim_text);
}

}  // namespace

StatisticsTable::StatisticsTable(QueryThread& thread, bool is_gpu)
    : is_gpu_(is_gpu), query_(thread, load, Overtaken::cancelled) {}

std::vector<SiteStatistics> StatisticsTable::load(const Question& question, const QueryContext& context) {
    const Snapshot& snapshot = *question.snapshot;
    const TimeRange range = question.scope.range.value_or(snapshot.range);
    std::vector<SiteStatistics> sites;
    if (!question.is_gpu) {
        sites = zone_statistics(snapshot, range, context.stop).sites;
    } else if (question.scope.frame != 0) {
        sites = submitted_gpu_statistics(snapshot, {question.scope.frame, range.start, range.end});
    } else {
        sites = gpu_zone_statistics(snapshot, range, context.stop);
    }
    filter_sites(sites, snapshot, question.filter);
    sort_sites(sites, snapshot, question.sorted_by, question.descending);
    return sites;
}

std::string_view StatisticsTable::why_empty(const Question& question) const {
    if (question.snapshot->streams(is_gpu_ ? BlockType::gpu_zones : BlockType::zones).empty()) {
        return is_gpu_ ? "No GPU zones. Put VISOR_GPU_ZONE around a pass, or start the game with visor run."
                       : "No CPU zones. Put VISOR_ZONE(\"name\") at the top of a scope.";
    }
    if (!question.filter.empty()) return "No zone matches the filter.";
    return "No whole zone lies in this range. Select a longer one.";
}

void StatisticsTable::show(Inspection& inspection, std::string_view filter) {
    const float width = ImGui::GetContentRegionAvail().x;
    const ImGuiTableFlags flags = ImGuiTableFlags_Sortable | ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg |
                                  ImGuiTableFlags_PadOuterX | ImGuiTableFlags_NoSavedSettings;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (!ImGui::BeginTable("statistics", static_cast<int>(std::size(columns)), flags)) return;
    set_up_columns(is_gpu_, width);
    put_titles();

    Question question{inspection.snapshot, inspection.scope, is_gpu_, std::string(filter)};
    if (const ImGuiTableSortSpecs* sort = ImGui::TableGetSortSpecs(); sort && sort->SpecsCount > 0) {
        question.sorted_by = columns[sort->Specs->ColumnIndex].id;
        question.descending = sort->Specs->SortDirection == ImGuiSortDirection_Descending;
    }
    query_.receive();
    query_.ask(question);

    // Numbers for an earlier question are faint, so that they are not taken for this one's.
    const bool is_current = query_.answer_to(question) != nullptr;
    const std::vector<SiteStatistics>* sites = query_.answer();
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, is_current ? 1.0F : 0.45F);
    ImGuiListClipper clipper;
    clipper.Begin(sites ? static_cast<int>(sites->size()) : 0);
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            put_row(inspection, index, (*sites)[index]);
        }
    }
    ImGui::PopStyleVar();
    ImGui::EndTable();
    if (!is_current || !sites->empty()) return;
    const Rect below_titles = Rect::at(corner + ImVec2(0, ImGui::GetFrameHeight()), {width, 0}).inset(px(6), px(6));
    Canvas(*ImGui::GetWindowDrawList()).paragraph(below_titles, colors::dim_text, why_empty(question));
}

}  // namespace visor
