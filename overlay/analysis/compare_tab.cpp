#include "overlay/analysis/compare_tab.hpp"

#include <cmath>

#include <fmt/format.h>

#include "overlay/analysis/compare_chart.hpp"
#include "overlay/analysis/widgets.hpp"
#include "overlay/views/plain_table.hpp"
#include "worker/wording/explanation.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

using compare::Subject;
using compare::Verdict;

constexpr std::array<double, 3> offered_percentiles{50, 90, 99};
constexpr std::array<double, 3> offered_limits{2, 5, 10};

constexpr TableColumn comparison_columns[] = {
    {"Time per frame"}, {"", 34, 380}, {"A", 62, 460},     {"B", 62, 460},
    {"Change", 72},     {"%", 58},     {"Noise", 56, 620}, {"Verdict", 84},
};

ImU32 verdict_color(const compare::Row& row) {
    if (row.in_a != row.in_b) return colors::text;
    if (row.is_in_doubt) return colors::problem;
    if (row.verdict == Verdict::slower) return colors::lock_wait;
    return row.verdict == Verdict::faster ? colors::plot : colors::dim_text;
}

std::vector<Cell> comparison_cells(const compare::Row& row) {
    const compare::Change& change = row.change;
    const auto figure = [](bool is_there, double value) {
        return is_there ? time_cell(compare::rounded_time(value)) : Cell{"-", 0, colors::dim_text};
    };
    const bool is_zone = row.subject.kind != Subject::Kind::frames;
    const bool is_gpu = row.subject.kind == Subject::Kind::gpu_zone;
    const Site look{.name = row.subject.name, .color = row.color, .waiting = row.waiting};
    const auto share = [&](double part) { return change.a > 0 ? part / change.a : 0; };
    const ImU32 color = verdict_color(row);
    return {
        {.text = compare::row_label(row), .swatch = is_zone ? site_color(look) : 0},
        {is_gpu    ? "GPU"
         : is_zone ? "CPU"
                   : "",
         static_cast<double>(raw(row.subject.kind)), is_gpu ? colors::gpu : colors::dim_text},
        figure(row.in_a, change.a),
        figure(row.in_b, change.b),
        {format_excess(compare::rounded_time(change.value())), change.value(), color},
        {row.in_a && row.in_b ? compare::format_percent(change.value(), change.a) : "", share(change.value()), color},
        {row.is_in_doubt ? "" : compare::format_noise(change), share(change.noise), colors::dim_text},
        {std::string(compare::verdict_text(row)), -static_cast<double>(raw(row.verdict)), color},
    };
}

// All names come first, since the line may be cut short.
std::string describe_differences(const std::vector<compare::Difference>& differences) {
    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const compare::Difference& fact : differences) {
        names.push_back(fact.name);
        values.push_back(fact.a + " against " + fact.b);
    }
    return fmt::format("A and B differ in {}: {}", fmt::join(names, ", "), fmt::join(values, "; "));
}

std::string as_sentence(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text + '.';
}

std::string explain_verdict(const compare::Row& row) {
    if (!row.reasons.empty()) return as_sentence(fmt::to_string(fmt::join(row.reasons, "; ")));
    const compare::Change& change = row.change;
    return fmt::format("The change is between {} and {}, with 99% confidence.",
                       compare::format_percent(change.low(), change.a),
                       compare::format_percent(change.high(), change.a));
}

void put_how_to_compare(Workspace& workspace) {
    put_wrapped_text(
        "To compare two ranges, select one with a right drag on the timeline, click \"Make "
        "selection A\", and select the other. The lists above offer the game's sections.",
        colors::dim_text);
    if (workspace.on_desktop && ImGui::Button("Compare with another capture…")) workspace.wants_baseline = true;
}

}  // namespace

CompareTab::CompareTab(QueryThread& thread) : sides_(thread), table_(thread, load_table), chart_(thread, load_chart) {}

CompareTab::Table CompareTab::load_table(const Snapshot& snapshot, const Scope& scope, const TableOptions& options,
                                         const std::stop_token& stop) {
    // It is the game's memory, unless there is a baseline.
    const std::size_t memory = std::size_t{options.a.baseline ? 64U : 8U} << 20;
    Table table{compare::compare(options.a.against(snapshot, scope),
                                 {{}, options.filter, options.percentile, {options.limit_percent}, memory}, stop)};
    if (stop.stop_requested()) return {};
    compare::Comparison& comparison = table.comparison;
    std::ranges::stable_sort(comparison.rows, std::greater(), [](const compare::Row& row) {
        return row.subject.kind == Subject::Kind::frames ? HUGE_VAL : std::abs(row.change.value());
    });
    for (const compare::Row& row : comparison.rows) {
        table.rows.push_back({comparison_cells(row), static_cast<SiteId>(table.rows.size() + 1)});
    }
    table.lacks_b = !options.a.baseline && !scope.range && comparison.b_frames.front() == 0;

    std::vector<std::string> notices;
    if (!comparison.differences.empty()) notices.push_back(describe_differences(comparison.differences) + '.');
    if (!options.a.baseline && scope.range && scope.range->within(options.a.range).length() > 0) {
        notices.emplace_back("A and B overlap.");
    }
    table.is_warning = !notices.empty();
    notices.push_back(comparison.by_run
                          ? "No frames are marked, so the times are totals."
                          : fmt::format("A has {}, B has {}.", format_count(comparison.a_frames.front(), "frame"),
                                        format_count(comparison.b_frames.front())));
    std::ranges::transform(comparison.warnings, std::back_inserter(notices), as_sentence);
    table.notice = fmt::to_string(fmt::join(notices, " "));
    return table;
}

compare::Distributions CompareTab::load_chart(const Snapshot& snapshot, const Scope& scope, const ChartOptions& options,
                                              const std::stop_token& stop) {
    return compare::distributions_of(options.a.against(snapshot, scope), options.subject, stop);
}

void CompareTab::show_settings() {
    same_line_if_room(px(160), px(20));
    percentile_ = put_choice(percentile_, {"Median", "P90", "P99"});
    same_line_if_room(px(170), px(12));
    ImGui::AlignTextToFramePadding();
    put_text("Limit", colors::dim_text);
    ImGui::SetItemTooltip("A smaller change is not called slower or faster");
    ImGui::SameLine();
    limit_ = put_choice(limit_, {"2%", "5%", "10%"});
    same_line_if_room(px(100), px(12));
    if (std::exchange(focuses_filter_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(std::min(px(220), ImGui::GetContentRegionAvail().x));
    ImGui::InputTextWithHint("##filter", "Filter", filter_.data(), filter_.size());
}

void CompareTab::show_row(const Inspection& inspection, const Table& table, const compare::Row& row, const SideA& a) {
    Rect rect = Rect::at(ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail());
    const Canvas canvas(*ImGui::GetWindowDrawList());
    Rect title = rect.cut_top(ImGui::GetTextLineHeightWithSpacing());
    canvas.text_right(title, ImGui::GetColorU32(verdict_color(row)), compare::verdict_text(row), px(12));
    canvas.text(title, ImGui::GetColorU32(colors::text), compare::row_label(row));
    const std::string explanation = explain_verdict(row);
    const float height = canvas.small().size_of_paragraph(explanation, rect.width()).y;
    canvas.small().paragraph(rect.cut_top(height + px(4)), ImGui::GetColorU32(colors::dim_text), explanation);
    if (table.comparison.by_run) return;

    chart_.ask(inspection.snapshot, side_b(inspection), {a, row.subject});
    ImGui::SetCursorScreenPos(rect.min());
    ImGui::Dummy({});
    chart_.put([&](const compare::Distributions& distributions) {
        if (chart_.options().subject == row.subject) draw_distributions(rect, distributions, row);
    });
}

void CompareTab::show_table(const Inspection& inspection, const Table& table, const SideA& a) {
    if (table.lacks_b) {
        return put_wrapped_text(inspection.workspace.on_desktop
                                    ? "No frame follows A. Select a range as B."
                                    : "No frame follows A. Select a range as B, or play on and come back.",
                                colors::dim_text);
    }
    const std::vector<compare::Row>& rows = table.comparison.rows;
    const auto found = std::ranges::find(rows, selected_, &compare::Row::subject);
    const std::size_t selected = found == rows.end() ? 0 : found - rows.begin();

    put_fitted_text(table.notice, table.is_warning ? colors::warning : colors::dim_text);
    Rect rect = Rect::at(ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail());
    const bool is_wide = rect.width() >= px(720);
    const Rect details =
        is_wide ? rect.cut_right(std::floor(rect.width() * 0.38F)) : rect.cut_bottom(std::floor(rect.height() * 0.45F));
    if (is_wide) rect.cut_right(px(12));
    put_in("rows", rect, [&] {
        const TableRow* clicked = put_table(comparison_columns, table.rows, "No zone is found in A or in B.",
                                            static_cast<SiteId>(selected + 1));
        if (clicked) selected_ = rows[raw(clicked->site) - 1].subject;
    });
    if (!rows.empty()) put_in("row", details, [&] { show_row(inspection, table, rows[selected], a); });
}

void CompareTab::show(Inspection& inspection) {
    const std::optional<SideA> a = sides_.show(inspection);
    if (!a) return put_how_to_compare(inspection.workspace);
    show_settings();
    table_.ask(inspection.snapshot, side_b(inspection),
               {*a, offered_percentiles.at(percentile_), offered_limits.at(limit_), filter_.data()});
    table_.put([&](const Table& table) { show_table(inspection, table, *a); });
}

}  // namespace visor
