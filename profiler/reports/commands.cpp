#include "profiler/reports/commands.hpp"

#include <cstdio>

#include <CLI/App.hpp>

#include "client/log.hpp"
#include "profiler/reports/hitches.hpp"
#include "profiler/reports/stats.hpp"
#include "profiler/reports/text.hpp"
#include "worker/file/capture_reader.hpp"
#include "worker/queries/gaps.hpp"

namespace visor {
namespace {

void print(const std::string& text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write the report");
    }
}

std::optional<std::string> value_of(const CLI::Option* option) {
    return option->empty() ? std::nullopt : std::optional(option->results().front());
}

// For the forms that have no place for them.
void log_warnings(const Snapshot& capture, std::uint64_t dropped) {
    for (const std::string& warning : warnings(capture, dropped)) {
        log_line(warning);
    }
}

void print_report(CLI::App* command, const std::function<std::string(const Snapshot&)>& report) {
    command->callback([command, report] {
        const std::string& path = command->get_option("FILE")->results().front();
        try {
            print(report(*open_capture(path)));
        } catch (const FormatError& error) {
            throw std::runtime_error(path + ": " + error.what());
        }
    });
}

CLI::App* add_command(CLI::App& app, const char* name, const char* meaning) {
    CLI::App* command = app.add_subcommand(name, meaning);
    command->add_option("FILE")->description("A .visor file")->required();
    return command;
}

void add_stats(CLI::App& app) {
    CLI::App* command = add_command(app, "stats", "Print the statistics of a capture");
    CLI::Option* json = command->add_flag("--json")->description("As one JSON object");
    const CLI::Option* csv = command->add_flag("--csv")->description("The CPU and GPU zones, as CSV")->excludes(json);
    CLI::Option* section =
        command->add_option("--section")->description("Only within the sections of this label")->type_name("LABEL");
    const CLI::Option* category =
        command->add_option("--category")->description("And of this category")->type_name("NAME")->needs(section);
    print_report(command, [=](const Snapshot& capture) {
        std::optional<SectionName> name;
        if (*section) name = {section->results().front(), value_of(category)};
        const Stats stats = make_stats(capture, name);
        if (*csv) log_warnings(capture, stats.dropped_events);
        return *json ? to_json(stats) : *csv ? to_csv(stats) : to_text(stats);
    });
}

void add_hitches(CLI::App& app) {
    CLI::App* command = add_command(app, "hitches", "Explain the hitches of a capture, and its crash or stall");
    const CLI::Option* json = command->add_flag("--json")->description("As one JSON object");
    print_report(command, [=](const Snapshot& capture) {
        const HitchReport report = make_hitch_report(capture);
        return *json ? to_json(report) : to_text(report);
    });
}

void add_messages(CLI::App& app) {
    CLI::App* command = add_command(app, "messages", "Print the message log of a capture, a line for each message");
    print_report(command, [](const Snapshot& capture) {
        log_warnings(capture, dropped_events(capture));
        return message_log(capture);
    });
}

}  // namespace

void add_report_commands(CLI::App& app) {
    add_stats(app);
    add_hitches(app);
    add_messages(app);
}

}  // namespace visor
