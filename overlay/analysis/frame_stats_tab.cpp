#include "overlay/analysis/frame_stats_tab.hpp"

#include "overlay/views/plain_table.hpp"
#include "overlay/views/time_axis.hpp"
#include "worker/queries/frame_search.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

FrameReport load_report(const Snapshot& snapshot, const Scope& scope, const FrameSurvey& options,
                        const std::stop_token& stop) {
    FrameSurvey survey = options;
    survey.range = scope.range.value_or(snapshot.range);
    return survey_frames(snapshot, survey, stop);
}

std::string frame_set_name(const Snapshot& snapshot, SiteId set) {
    return set == main_frames ? "Main frames" : site_name(snapshot.site(set));
}

std::string format_rate(Time length) {
    return length > 0 ? format_number(1e9 / static_cast<double>(length)) + " fps" : "no time";
}

// The budget is that of the leading frames. Those of another set may be meant to take longer.
void put_frame_figures(const FrameReport& report, bool has_budget) {
    const TimeSpread& frames = report.measures[0].spread;
    put_fitted_text(format_count(frames.count, "frame") + ", " + format_rate(frames.mean) + ", 1% low " +
                    format_rate(report.slowest_percent));
    const PlainColumn columns[] = {{""}, {"Frame", 62}, {"CPU", 62}, {"GPU", 62, report.measures[2].spread.count == 0}};
    if (!begin_plain_table("figures", columns)) return;
    const auto row = [&](const char* name, const auto& put_value) {
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        put_text(name, colors::dim_text);
        for (const FrameReport::Measured& measured : report.measures) {
            if (ImGui::TableNextColumn()) put_value(measured);
        }
    };
    const auto time_row = [&](const char* name, Time TimeSpread::*figure, bool is_percentile) {
        row(name, [&](const FrameReport::Measured& measured) {
            const Time time = measured.spread.*figure;
            put_text_right(is_percentile ? format_percentile(measured.spread, time) : format_time(time));
        });
    };
    time_row("Mean", &TimeSpread::mean, false);
    time_row("Deviation", &TimeSpread::deviation, false);
    time_row("Median", &TimeSpread::p50, true);
    time_row("P90", &TimeSpread::p90, true);
    time_row("P99", &TimeSpread::p99, true);
    time_row("Max", &TimeSpread::max, false);
    if (has_budget) {
        row("Over budget", [](const FrameReport::Measured& measured) {
            put_text_right(format_count(measured.over_budget),
                           measured.over_budget > 0 ? colors::over_budget_text : colors::text);
        });
    }
    time_row("P99.9", &TimeSpread::p999, true);
    time_row("Min", &TimeSpread::min, false);
    time_row("Total", &TimeSpread::total, false);
    row("Count", [](const FrameReport::Measured& measured) { put_text_right(format_count(measured.spread.count)); });
    ImGui::EndTable();
}

}  // namespace

FrameStatsTab::FrameStatsTab(QueryThread& thread) : report_(thread, load_report) {}

// A range or a section stays selected, since it is what the statistics are of.
void FrameStatsTab::go_to(Inspection& inspection, const FrameCost& cost) {
    visited_ = cost;
    const Scope before = inspection.scope;
    inspection.show_frame(cost);
    const bool is_leading = report_.options().set == leading_frame_set(*inspection.snapshot);
    if (!is_leading || (before.range && before.frame == 0)) inspection.scope = before;
}

void FrameStatsTab::show_controls(Inspection& inspection, ScopeLine& scope) {
    const Snapshot& snapshot = *inspection.snapshot;
    const FrameSurvey before = survey_;
    const std::vector<SiteId> sets = frame_sets(snapshot);
    if (std::ranges::count(sets, survey_.set) == 0) survey_.set = leading_frame_set(snapshot);
    if (sets.size() > 1) {
        put_list_choice(frame_set_name(snapshot, survey_.set), [&] {
            for (const SiteId set : sets) {
                if (put_row_button(static_cast<int>(raw(set)), set == survey_.set)) survey_.set = set;
                put_fitted_text(frame_set_name(snapshot, set));
            }
        });
        same_line_if_room(px(250), px(12));
    }
    survey_.measure =
        static_cast<FrameMeasure>(put_choice(raw(survey_.measure), {"Frame time", "CPU time", "GPU time"}));
    if (survey_ != before) survey_.band.reset();
    same_line_if_room(px(200), px(12));
    if (inspection.scope.frame != 0) {
        ImGui::AlignTextToFramePadding();
        put_text("All history, around", colors::dim_text);
        ImGui::SameLine();
    }
    scope.show(inspection);
    put_band_button(survey_.band);
}

void FrameStatsTab::show_worst(Inspection& inspection, const FrameReport& report) {
    const auto is_visited = [&](const FrameCost& cost) {
        return visited_ && visited_->frame.start == cost.frame.start;
    };
    const auto stepped_to = step_through(report.worst, is_visited, report_.is_outdated() ? 0 : step_);
    if (stepped_to) go_to(inspection, report.worst[*stepped_to]);

    const PlainColumn columns[] = {
        {"Worst (G)"}, {"Frame", 56}, {"CPU", 56}, {"GPU", 56, report.measures[2].spread.count == 0}};
    if (!begin_plain_table("worst", columns)) return;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(report.worst.size()));
    if (stepped_to) clipper.IncludeItemByIndex(static_cast<int>(*stepped_to));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const FrameCost& cost = report.worst[index];
            if (begin_plain_row(index, is_visited(cost))) go_to(inspection, cost);
            if (index == stepped_to) ImGui::SetScrollHereY();
            put_fitted_text("#" + format_count(cost.frame.number), colors::dim_text);
            if (ImGui::TableNextColumn()) put_text_right(format_time(cost.frame.length()));
            if (ImGui::TableNextColumn()) put_text_right(format_time(cost.cpu));
            if (ImGui::TableNextColumn() && cost.gpu) put_text_right(format_time(*cost.gpu));
        }
    }
    ImGui::EndTable();
}

void FrameStatsTab::show_report(Inspection& inspection, const FrameReport& report) {
    if (report.measures[0].spread.count == 0) {
        return put_wrapped_text(
            "No whole frame with its detail lies in this range. VISOR_FRAME() marks the end of a frame.",
            colors::dim_text);
    }
    const Snapshot& snapshot = *inspection.snapshot;
    const FrameSurvey& survey = report_.options();
    const bool is_leading = survey.set == leading_frame_set(snapshot);
    Rect rect = Rect::at(ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail());
    put_in("figures", rect.cut_left(std::min(px(330), std::floor(rect.width() * 0.6F))),
           [&] { put_frame_figures(report, is_leading); });
    if (rect.width() >= px(560)) put_in("worst", rect.cut_right(px(300)), [&] { show_worst(inspection, report); });

    const TimeSpread& spread = report.measures[raw(survey.measure)].spread;
    HistogramChart::Style style{"frame", survey.measure == FrameMeasure::gpu ? colors::gpu : colors::cpu,
                                "Click: list these frames."};
    if (is_leading && inspection.scope.frame != 0 && survey.measure == FrameMeasure::length) {
        style.marks.push_back({"selected", inspection.scoped().length(), colors::text});
    }
    if (is_leading)
        style.marks.push_back({"budget", style.budget.emplace(snapshot.info.frame_budget), colors::over_budget_text});
    style.marks.insert(style.marks.end(), {{"median", spread.p50}, {"P99", spread.p99}});
    rect = rect.inset(px(10), 0);
    if (spread.count == 0)
        Canvas(*ImGui::GetWindowDrawList())
            .paragraph(rect, colors::dim_text,
                       "No GPU times. Put VISOR_GPU_ZONE around a pass, or start the game with visor run.");
    if (const auto bin = chart_.show(rect, report.histogram, style, survey_.band))
        survey_.band = report.histogram.bin(*bin);
}

void FrameStatsTab::show(Inspection& inspection, ScopeLine& scope) {
    show_controls(inspection, scope);
    // One frame has no statistics, so it is shown among all.
    report_.ask(inspection.snapshot, inspection.scope.frame != 0 ? Scope() : inspection.scope, survey_);
    report_.put([&](const FrameReport& report) { show_report(inspection, report); });
    if (!report_.is_outdated()) step_ = 0;
}

}  // namespace visor
