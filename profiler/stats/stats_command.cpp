#include "profiler/stats/stats_command.hpp"

#include <cstdio>

#include <CLI/App.hpp>

#include "client/log.hpp"
#include "profiler/stats/report.hpp"
#include "worker/file/capture_reader.hpp"

namespace visor {
namespace {

Report report_on(const std::string& path) {
    try {
        return make_report(open_capture(path));
    } catch (const FormatError& error) {
        throw std::runtime_error(path + ": " + error.what());
    }
}

void print(const std::string& text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write the statistics");
    }
}

}  // namespace

void add_stats_command(CLI::App& app) {
    CLI::App* stats = app.add_subcommand("stats", "Print the statistics of a capture");
    const CLI::Option* file = stats->add_option("FILE")->description("A .visor file")->required();
    CLI::Option* json = stats->add_flag("--json")->description("As one JSON object");
    const CLI::Option* csv = stats->add_flag("--csv")->description("The CPU and GPU zones, as CSV")->excludes(json);
    stats->callback([=] {
        const std::string& path = file->results().front();
        const Report report = report_on(path);
        if (*csv) {
            // CSV has no place for these.
            for (const std::string& warning : warnings(report)) {
                log_line(printable(path) + ": " + warning);
            }
        }
        print(*json ? to_json(report) : *csv ? to_csv(report) : to_table(report));
    });
}

}  // namespace visor
