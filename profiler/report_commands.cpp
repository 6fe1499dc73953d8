#include "profiler/report_commands.hpp"

#include <charconv>
#include <cstdio>

#include <CLI/App.hpp>

#include "client/log.hpp"
#include "client/path.hpp"
#include "profiler/files/input.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/reports/gate.hpp"
#include "worker/reports/hitches.hpp"
#include "worker/reports/stats.hpp"
#include "worker/reports/text.hpp"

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
            const std::unique_ptr<CaptureFile> file = open_input(path);
            const std::string text = report(*file->latest());
            file->check_unchanged();
            print(text);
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

// A number from 0 up, times the factor of the unit that follows it.
double quantity_of(const CLI::Option* option, double unless_given, const std::map<std::string_view, double>& units,
                   const std::string& expected) {
    if (option->empty()) return unless_given;
    const std::string& text = option->results().front();
    double number = -1;
    const char* const end = text.data() + text.size();
    const std::string_view rest(std::from_chars(text.data(), end, number).ptr, end);
    if (number == 0 && rest.empty()) return 0;
    const auto unit = units.find(rest);
    if (unit != units.end() && number >= 0 && number <= 1e9) return number * unit->second;
    throw CLI::ValidationError(option->get_name(), "\"" + text + "\" is not " + expected);
}

Time time_of(const CLI::Option* option) {
    return compare::rounded_time(quantity_of(option, 0, {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}},
                                             "a time with a unit, such as 2s, 0.5ms or 50us"));
}

void read_files(const CLI::App& command, GateRequest& request) {
    request.a = command.get_option("FILE")->results();
    request.b = command.get_option("--vs")->results();
    if (request.b.empty() && request.a.size() != 2) {
        throw CLI::ValidationError("give two captures, A B, or any number on each side as A... --vs B...");
    }
    if (request.b.empty()) {
        request.b = {request.a.back()};
        request.a.pop_back();
    }
    // A repeated run would pass for evidence that runs do not vary.
    for (const std::vector<std::string>* side : {&request.a, &request.b}) {
        for (auto file = side->begin(); file != side->end(); ++file) {
            const auto is_same = [&](const std::string& other) { return is_same_file(*file, other); };
            if (std::any_of(side->begin(), file, is_same)) throw CLI::ValidationError(*file + " is twice on one side");
        }
    }
}

GateRequest read_request(const CLI::App& command) {
    using Kind = compare::Subject::Kind;
    GateRequest request;
    read_files(command, request);
    compare::Options& options = request.options;
    for (const auto& [flag, kind] : {std::pair("--zone", Kind::zone), std::pair("--gpu-zone", Kind::gpu_zone)}) {
        for (const std::string& name : command.get_option(flag)->results()) {
            options.subjects.push_back({kind, name});
        }
    }
    if (options.subjects.empty()) options.subjects.push_back({Kind::frames});
    options.percentile = quantity_of(command.get_option("--percentile"), options.percentile, {{"", 1}}, "a number");
    if (options.percentile <= 0 || options.percentile >= 100) {
        throw CLI::ValidationError("--percentile", "it must be above 0 and below 100");
    }
    options.thresholds = {quantity_of(command.get_option("--threshold"), options.thresholds.percent,
                                      {{"", 1}, {"%", 1}}, "a percentage, such as 5%"),
                          time_of(command.get_option("--min-change"))};
    request.warmup = time_of(command.get_option("--warmup"));
    if (const std::optional<std::string> label = value_of(command.get_option("--section"))) {
        request.section = {*label, value_of(command.get_option("--category"))};
    }
    return request;
}

void add_compare(CLI::App& app, int& status) {
    CLI::App* command = app.add_subcommand("compare", "Tell whether B is slower than A, as a gate for CI");
    command->footer("Exit status: 0 pass, 3 regression, 4 inconclusive, 1 bad input, 2 wrong usage.");
    const auto add = [&](const char* flag, const char* type, const char* meaning) {
        return command->add_option(flag)->description(meaning)->type_name(type);
    };
    add("FILE", "", "A, then B; or with --vs, the runs of A")->required()->expected(1, -1)->allow_extra_args();
    add("--vs", "FILE", "The runs of B")->expected(1, -1)->allow_extra_args();
    add("--zone", "NAME", "Judge this zone's time per frame instead of the frame time; may be repeated")->take_all();
    add("--gpu-zone", "NAME", "The same for a GPU pass")->take_all();
    add("--percentile", "P", "Of the frames (default 50)");
    add("--threshold", "PERCENT", "A regression is slower by more than this (default 10%)");
    add("--min-change", "TIME", "And by more than this, such as 0.2ms (default 0)");
    add("--warmup", "TIME", "Skip this much, such as 2s, from the first frame or from each section's start");
    CLI::Option* section = add("--section", "LABEL", "Only within the sections of this label");
    add("--category", "NAME", "And of this category")->needs(section);
    const CLI::Option* json = command->add_flag("--json")->description("As one JSON object");
    command->callback([command, json, &status] {
        std::vector<std::unique_ptr<CaptureFile>> files;
        const GateReport report = run_gate(read_request(*command), [&](const std::string& path) {
            return files.emplace_back(open_input(path))->latest();
        });
        std::ranges::for_each(files, &CaptureFile::check_unchanged);
        print(*json ? to_json(report) : to_text(report));
        status = raw(report.result);
    });
}

}  // namespace

void add_report_commands(CLI::App& app, int& status) {
    add_stats(app);
    add_hitches(app);
    add_messages(app);
    add_compare(app, status);
}

}  // namespace visor
