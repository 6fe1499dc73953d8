#include "worker/reports/gate.hpp"

#include <filesystem>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "client/log.hpp"
#include "client/path.hpp"
#include "worker/queries/frame_search.hpp"
#include "worker/queries/records.hpp"
#include "worker/reports/text.hpp"
#include "worker/wording/explanation.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

using compare::Verdict;

constexpr std::size_t most_changed_zones = 8;

// Frames outlive their detail, so a capture that has lost its beginning begins before what it knows, and that is
// then found wanting. One that was trimmed has only the block of frames that reaches over its start.
Time start_of_play(const Snapshot& capture) {
    const BlockList& frames = capture.blocks({BlockType::frames, raw(leading_frame_set(capture))});
    if (frames.empty()) return capture.range.start;
    const TimeRange first = frames[0]->range();
    return first.end < capture.range.start ? first.start : std::max(first.start, capture.range.start);
}

void choose_sections(compare::Run& run, const SectionName& name, Time warmup) {
    const Snapshot& capture = *run.snapshot;
    const Time start = start_of_play(capture);
    std::set<std::string> others;
    for (const Section& section : intervals_in<Section>(capture, {std::min(start, capture.range.start), max_time})) {
        if (!name.is_of(section)) {
            if (others.size() < 20) others.insert(shown(SectionName{section.label, section.category}.quoted()));
            continue;
        }
        run.ranges.push_back({std::max(section.start + warmup, start), section.end});
        if (section.state == ZoneState::cut) run.fault = "the section lost its beginning or its end";
    }
    if (!run.ranges.empty()) return;
    run.fault = fmt::format("it has no section {}{}{}", shown(name.quoted()), others.empty() ? "" : ", only ",
                            fmt::join(others, ", "));
}

std::vector<compare::Run> open_runs(const std::vector<std::string>& files, const GateRequest& request,
                                    const OpenRun& open) {
    std::vector<compare::Run> runs;
    for (const std::string& file : files) {
        compare::Run& run =
            runs.emplace_back(compare::Run{.snapshot = open(file), .name = printable(file), .must_be_whole = true});
        try {
            if (request.section) choose_sections(run, *request.section, request.warmup);
        } catch (const FormatError& error) {
            throw std::runtime_error(file + ": " + error.what());
        }
        if (!request.section) run.ranges = {{start_of_play(*run.snapshot) + request.warmup, run.snapshot->range.end}};
    }
    return runs;
}

std::vector<compare::Row> zones_that_grew(const compare::Sides& sides, compare::Options options) {
    options.subjects.clear();
    std::vector<compare::Row> rows = compare::compare(sides, options).rows;
    std::erase_if(rows, [](const compare::Row& row) {
        return row.subject.kind == compare::Subject::Kind::frames || row.change.value() < 1;
    });
    std::ranges::stable_sort(rows, std::greater(), [](const compare::Row& row) { return row.change.value(); });
    rows.resize(std::min(rows.size(), most_changed_zones));
    return rows;
}

// ---- Text ----

std::string label_of(const compare::Row& row) {
    return (row.subject.kind == compare::Subject::Kind::gpu_zone ? "GPU: " : "") + compare::row_label(row);
}

std::string side_line(char side, const std::vector<std::string>& files, const std::vector<std::size_t>& frames,
                      bool by_run) {
    std::string line = fmt::format("{}: {}", side, printable(files.front()));
    if (files.size() > 1) line += " and " + format_count(files.size() - 1, "more run");
    if (by_run) return line + ", with no frames marked\n";
    return line + ", " + format_count(std::accumulate(frames.begin(), frames.end(), std::size_t{0}), "frame") + '\n';
}

std::string table_of(const std::vector<compare::Row>& rows, const std::string& title) {
    TextTable table("<>>>>><", {title, "A", "B", "Change", "", "Noise", "Verdict"});
    for (const compare::Row& row : rows) {
        const auto time = [](bool is_there, double value) {
            return is_there ? format_time(compare::rounded_time(value)) : "-";
        };
        const compare::Change& change = row.change;
        const bool in_both = row.in_a && row.in_b;
        table.add({label_of(row), time(row.in_a, change.a), time(row.in_b, change.b),
                   row.in_a || row.in_b ? format_excess(compare::rounded_time(change.value())) : "",
                   in_both ? compare::format_percent(change.value(), change.a) : "",
                   row.is_in_doubt ? "" : compare::format_noise(change), std::string(compare::verdict_text(row))});
    }
    return table.text();
}

std::string runs_line(const compare::Row& row) {
    const auto listed = [](const std::vector<double>& runs) {
        std::string text;
        for (const double value : runs) {
            text += (text.empty() ? "" : ", ") + format_time(compare::rounded_time(value));
        }
        return text;
    };
    return fmt::format("{} in each run: A {}; B {}\n", label_of(row), listed(row.a_runs), listed(row.b_runs));
}

std::string conclusion(const GateReport& report) {
    const compare::Thresholds& thresholds = report.request.options.thresholds;
    std::string limit = fmt::format("{}%", thresholds.percent);
    if (thresholds.absolute > 0) limit += " and " + format_time(thresholds.absolute);
    if (report.result == GateResult::pass) return "Pass: nothing is slower by more than " + limit + ".\n";

    std::string text;
    std::set<std::string_view> said;
    bool is_noisy = false;
    for (const compare::Row& row : report.comparison.rows) {
        for (const std::string& reason : row.reasons) {
            if (!row.is_in_doubt) is_noisy = true;
            if (!row.is_in_doubt || said.insert(reason).second) {
                text += fmt::format("Inconclusive: {}{}.\n", row.is_in_doubt ? "" : label_of(row) + " is ", reason);
            }
        }
    }
    if (is_noisy) text += "More runs on each side, or a quieter machine, lessen the noise.\n";
    for (const compare::Row& row : report.comparison.rows) {
        if (row.verdict != Verdict::slower) continue;
        text += fmt::format("Regression: {} is slower by {} ({}), which is more than {}.\n", label_of(row),
                            format_time(compare::rounded_time(row.change.value())),
                            compare::format_percent(row.change.value(), row.change.a), limit);
    }
    return text;
}

}  // namespace

bool is_same_file(const std::string& a, const std::string& b) {
    std::error_code missing;
    return std::filesystem::equivalent(path_from(a), path_from(b), missing);
}

GateReport run_gate(GateRequest request, const OpenRun& open) {
    const compare::Sides sides{open_runs(request.a, request, open), open_runs(request.b, request, open)};
    GateReport report{std::move(request)};
    const compare::Options& options = report.request.options;
    report.comparison = compare::compare(sides, options);
    for (const compare::Difference& fact : report.comparison.differences) {
        report.comparison.warnings.push_back(
            fmt::format("the runs differ in {}: A has {}; B has {}", fact.name, fact.a, fact.b));
    }
    for (const std::string& file : report.request.a) {
        if (std::ranges::any_of(report.request.b,
                                [&](const std::string& other) { return is_same_file(file, other); })) {
            report.comparison.warnings.push_back(printable(file) + " is on both sides");
        }
    }
    const std::vector<compare::Row>& rows = report.comparison.rows;
    const auto any_is = [&](Verdict verdict) { return std::ranges::count(rows, verdict, &compare::Row::verdict) > 0; };
    report.result = any_is(Verdict::slower)         ? GateResult::regression
                    : any_is(Verdict::inconclusive) ? GateResult::inconclusive
                                                    : GateResult::pass;
    if (report.result == GateResult::regression && rows.front().subject.kind == compare::Subject::Kind::frames) {
        report.changed_zones = zones_that_grew(sides, options);
    }
    return report;
}

std::string to_text(const GateReport& report) {
    const GateRequest& request = report.request;
    const compare::Comparison& comparison = report.comparison;
    std::string text = side_line('A', request.a, comparison.a_frames, comparison.by_run) +
                       side_line('B', request.b, comparison.b_frames, comparison.by_run);
    for (const std::string& warning : comparison.warnings) {
        text += fmt::format("Warning: {}.\n", warning);
    }
    text += table_of(comparison.rows,
                     comparison.by_run ? "Per run" : fmt::format("Per frame, p{}", request.options.percentile));
    std::string runs;
    for (const compare::Row& row : comparison.rows) {
        const bool has_several = row.a_runs.size() + row.b_runs.size() > 2;
        if (has_several && !row.is_in_doubt && row.verdict <= Verdict::inconclusive) runs += runs_line(row);
    }
    if (!runs.empty()) text += '\n' + runs;
    return text + table_of(report.changed_zones, "Zones that grew most") + '\n' + conclusion(report);
}

}  // namespace visor
