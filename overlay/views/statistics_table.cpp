#include "overlay/views/statistics_table.hpp"

#include <array>

#include "overlay/views/gpu_track.hpp"
#include "overlay/views/table.hpp"
#include "worker/queries/frame_work.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

// In the order of SiteColumn.
std::array<TableColumn, 12> columns_for(bool has_context, bool has_work) {
    return {{{"Zone"},
             {"Context", 0, has_context ? 700 : 1e9F},
             {"Count", 76},
             {"Total", 62},
             {"Self", 62},
             {"Mean", 62, 600},
             {"Min", 62, 700},
             {"Max", 62},
             {"Draws", 76, has_work ? 800 : 1e9F},
             {"Dispatches", 84, has_work ? 1000 : 1e9F},
             {"Barriers", 76, has_work ? 1000 : 1e9F},
             {"Location", 0, has_work ? 1400.0F : 860.0F}}};
}

// True if it was double-clicked.
bool put_row(Inspection& inspection, int index, const SiteStatistics& entry) {
    const Site& site = inspection.snapshot->site(entry.site);
    const Summary& summary = entry.summary;
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    if (put_row_button(index, inspection.highlighted == entry.site)) inspection.toggle_highlight(entry.site);
    const bool is_double = ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    put_swatch(site_color(site));
    const ImU32 color = site.waiting ? colors::dim_text : colors::text;
    put_text(site_name(site), color);
    if (ImGui::TableNextColumn()) put_text(gpu_context_name(*inspection.snapshot, entry.context), colors::dim_text);
    if (ImGui::TableNextColumn()) put_text_right(format_count(summary.count), color);
    for (const Time time : {summary.total, summary.self, summary.mean(), summary.min, summary.max}) {
        if (ImGui::TableNextColumn()) put_text_right(format_time(time), color);
    }
    for (const std::uint64_t count : {entry.work.draws, entry.work.dispatches, entry.work.barriers}) {
        if (ImGui::TableNextColumn()) put_text_right(format_count(count), count > 0 ? color : colors::dim_text);
    }
    if (ImGui::TableNextColumn()) put_text(short_location(site), colors::dim_text);
    return is_double;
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

SiteId StatisticsTable::show(Inspection& inspection, std::string_view filter) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const auto counts_work = [](const auto& entry) { return entry.second.info.is_complete; };
    const bool has_work = is_gpu_ && std::ranges::any_of(inspection.snapshot->gpu_contexts, counts_work);
    const bool has_context = is_gpu_ && (!has_work || inspection.snapshot->gpu_contexts.size() > 1);
    if (!begin_table(columns_for(has_context, has_work), raw(SiteColumn::total))) return SiteId::none;

    Question question{inspection.snapshot, inspection.scope, is_gpu_, std::string(filter)};
    if (const ImGuiTableSortSpecs* sort = ImGui::TableGetSortSpecs(); sort && sort->SpecsCount > 0) {
        question.sorted_by = static_cast<SiteColumn>(sort->Specs->ColumnIndex);
        question.descending = sort->Specs->SortDirection == ImGuiSortDirection_Descending;
    }
    query_.receive();
    query_.ask(question);

    // Numbers for an earlier question are faint, so that they are not taken for this one's.
    const bool is_current = query_.answer_to(question) != nullptr;
    const std::vector<SiteStatistics>* sites = query_.answer();
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, is_current ? 1.0F : 0.45F);
    SiteId wanted{};
    ImGuiListClipper clipper;
    clipper.Begin(sites ? static_cast<int>(sites->size()) : 0);
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            if (put_row(inspection, index, (*sites)[index])) wanted = (*sites)[index].site;
        }
    }
    ImGui::PopStyleVar();
    ImGui::EndTable();
    if (is_current && sites->empty()) put_under_titles(corner, why_empty(question));
    return wanted;
}

}  // namespace visor
