#include <algorithm>

#include <fmt/format.h>

#include "profiler/stats/report.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

using Row = std::vector<std::string>;

// The first column and those from `first_text` on hold text; the others, numbers.
std::string lay_out(const std::vector<Row>& rows, std::size_t first_text = SIZE_MAX) {
    if (rows.size() == 1) return "";
    std::vector<std::size_t> widths(rows.front().size());
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], fmt::detail::compute_width(fmt::string_view(row[column])));
        }
    }
    std::string text = "\n";
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const bool is_text = column == 0 || column >= first_text;
            text += fmt::format(fmt::runtime(is_text ? "{:<{}}  " : "{:>{}}  "), row[column], widths[column]);
        }
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

std::string frames_table(const Report& report) {
    std::vector<Row> rows{{"Frames", "Count", "Mean", "Median", "99%", "Max"}};
    const auto add = [&](std::string name, const FrameStatistics& frames) {
        if (frames.count == 0) return;
        rows.push_back({std::move(name), format_count(frames.count), format_time(frames.mean), format_time(frames.p50),
                        format_time(frames.p99), format_time(frames.max)});
    };
    add("main", report.frames);
    for (const auto& [set, frames] : report.named_frames) {
        add(site_name(report.snapshot->site(set)), frames);
    }
    return lay_out(rows);
}

std::string threads_table(const Report& report) {
    std::vector<Row> rows{{"Thread", "Zones"}};
    for (const auto& [track, count] : report.zones.zones_per_track) {
        rows.push_back({track_name(report.snapshot->track(track)), format_count(count)});
    }
    return lay_out(rows);
}

std::string zones_table(const Report& report, const std::vector<SiteStatistics>& sites, bool on_gpu) {
    std::vector<Row> rows{{on_gpu ? "GPU zone" : "Zone", "Count", "Total", "Self", "Mean", "Min", "Max", "Location"}};
    const std::size_t first_text = rows.front().size() - 1;
    if (on_gpu) rows.front().emplace_back("Context");
    for (const auto& [id, context, summary] : sites) {
        const Site& site = report.snapshot->site(id);
        rows.push_back({site_name(site), format_count(summary.count), format_time(summary.total),
                        format_time(summary.self), format_time(summary.mean()), format_time(summary.min),
                        format_time(summary.max), short_location(site)});
        if (on_gpu) rows.back().push_back(shown(report.context_name(context)));
    }
    return lay_out(rows, first_text);
}

}  // namespace

std::string to_table(const Report& report) {
    const Snapshot& snapshot = *report.snapshot;
    std::string text =
        fmt::format("{}: {}", snapshot.info.program.empty() ? "(unknown program)" : shown(snapshot.info.program),
                    format_time(snapshot.range.length()));
    if (snapshot.range.start > 0) text += fmt::format(", from {} into the run", format_time(snapshot.range.start));
    text += '\n';
    for (const std::string& warning : warnings(report)) {
        text += fmt::format("Warning: {}\n", warning);
    }
    return text + frames_table(report) + threads_table(report) + zones_table(report, report.zones.sites, false) +
           zones_table(report, report.gpu_zones, true);
}

}  // namespace visor
