#include "profiler/files/commands.hpp"

#include <cmath>

#include <fmt/core.h>
#include <CLI/App.hpp>

#include "client/log.hpp"
#include "client/path.hpp"
#include "client/text.hpp"
#include "profiler/files/capture.hpp"
#include "profiler/files/input.hpp"
#include "profiler/files/symbolize.hpp"
#include "profiler/files/terminal.hpp"
#include "worker/file/capture_file.hpp"
#include "worker/file/capture_writer.hpp"
#include "worker/file/excerpt.hpp"
#include "worker/foreign/export.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/reports/scope.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

struct FileFlags {
    std::string input;
    std::string output;
    int level = 0;
    std::optional<double> seconds;
    std::optional<double> from;
    std::optional<double> to;
    std::optional<std::string> section;
    std::optional<std::string> category;
    std::vector<std::string> search;
};

Time time_of(double seconds) {
    return std::llround(seconds * 1e9);
}

CLI::Option* add_seconds(CLI::App& command, const char* name, std::optional<double>& seconds, const char* meaning) {
    const auto check = [](const std::string& text) {
        double value = -1;
        const bool fits = CLI::detail::lexical_cast(text, value) && value >= 0 && value <= 1e9;
        return fits ? "" : fmt::format("expected a number of seconds, not \"{}\"", printable(text));
    };
    return command.add_option(name, seconds, meaning)->type_name("SECONDS")->check(check);
}

void add_output_flags(CLI::App& command, FileFlags& flags) {
    command.add_option("-o,--output", flags.output, "The .visor file to write")->type_name("FILE")->required();
    command.add_option("--level", flags.level, "Compress again at this zstd level: slower, and a smaller file")
        ->check(CLI::Range(1, max_zstd_level));
}

TimeRange range_to_keep(const Snapshot& capture, const FileFlags& flags) {
    if (flags.section) return scope_of_sections(capture, {*flags.section, flags.category}).extent();
    const TimeRange range{time_of(flags.from.value_or(0)), flags.to ? time_of(*flags.to) : max_time};
    const auto has_part = [&](TimeRange known) { return known.within(range).length() > 0; };
    if (has_part(capture.range) || std::ranges::any_of(capture.pins, has_part)) return range;
    throw std::runtime_error(fmt::format("it has nothing in that range: it reaches from {} to {}",
                                         format_moment(capture.range.start, millisecond),
                                         format_moment(capture.range.end, millisecond)));
}

// `write` gets the capture and the range that was asked for, and says what it wrote.
void convert(const FileFlags& flags,
             const std::function<std::string(const SnapshotPtr&, std::optional<TimeRange>, Progress&)>& write) {
    if (flags.to && *flags.to <= flags.from.value_or(0)) throw CLI::ValidationError("--to must be later than --from");
    count_interrupts();
    const std::unique_ptr<CaptureFile> input = open_input(flags.input);
    const SnapshotPtr capture = input->latest();
    std::string contents;
    try {
        const bool is_part = flags.section || flags.from || flags.to;
        const std::optional<TimeRange> range = is_part ? std::optional(range_to_keep(*capture, flags)) : std::nullopt;
        with_progress("writing", [&](Progress& progress) { contents = write(capture, range, progress); });
    } catch (const std::system_error&) {
        throw;  // it names the output
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(flags.input + ": " + error.what());
    }
    input->check_unchanged();
    log_line(fmt::format("saved {}: {}, {}", printable(flags.output), contents,
                         format_bytes(std::filesystem::file_size(path_from(flags.output)))));
}

std::string span_text(TimeRange range) {
    return format_moment(range.start, millisecond) + " to " + format_moment(range.end, millisecond);
}

void trim(const FileFlags& flags) {
    convert(flags, [&](SnapshotPtr capture, std::optional<TimeRange> range, Progress& progress) {
        if (range) capture = std::make_shared<const Snapshot>(excerpt(*capture, *range));
        save_capture(capture, path_from(flags.output), {flags.level, &progress});
        return span_text(capture->range);
    });
}

void refuse_to_replace_input(const FileFlags& flags) {
    std::error_code missing;
    if (std::filesystem::equivalent(path_from(flags.input), path_from(flags.output), missing)) {
        throw CLI::ValidationError("--output", "it would replace the input");
    }
}

void import_file(const FileFlags& flags) {
    refuse_to_replace_input(flags);
    convert(flags, [&](const SnapshotPtr& capture, std::optional<TimeRange>, Progress& progress) {
        save_capture(capture, path_from(flags.output), {flags.level, &progress});
        std::uint64_t zones = 0;
        for (const auto& [track, count] : zone_statistics(*capture, capture->range).zones_per_track) {
            zones += count;
        }
        return fmt::format("{}, {} on {}", format_time(capture->range.length()), format_count(zones, "zone"),
                           format_count(capture->tracks.size(), "track"));
    });
}

void export_file(const FileFlags& flags) {
    const Exporter exporter = exporter_for(path_from(flags.output));
    if (exporter == nullptr)
        throw CLI::ValidationError("--output", "it must end in .json, for a Chrome trace, or in .csv");
    refuse_to_replace_input(flags);
    convert(flags, [&](const SnapshotPtr& capture, std::optional<TimeRange> range, Progress& progress) {
        export_events(*capture, range.value_or(capture->range), exporter, path_from(flags.output), progress);
        return span_text(range.value_or(capture->range).within(capture->range));
    });
}

void add_range_flags(CLI::App& command, FileFlags& flags) {
    CLI::Option* from = add_seconds(command, "--from", flags.from, "Where to start, in the timeline's seconds");
    CLI::Option* to = add_seconds(command, "--to", flags.to, "Where to end");
    CLI::Option* section =
        command.add_option("--section", flags.section, "From the first section of this label to the last");
    section->type_name("LABEL")->excludes(from, to);
    command.add_option("--category", flags.category, "And of this category")->type_name("NAME")->needs(section);
}

void add_trim_command(CLI::App& app) {
    const auto flags = std::make_shared<FileFlags>();
    CLI::App* command = app.add_subcommand("trim", "Write part of a capture to a file, or compress it further");
    command->add_option("FILE", flags->input, "A .visor file")->type_name("")->required();
    add_output_flags(*command, *flags);
    add_range_flags(*command, *flags);
    command->callback([flags] { trim(*flags); });
}

void add_import_command(CLI::App& app) {
    const auto flags = std::make_shared<FileFlags>();
    CLI::App* command = app.add_subcommand("import", "Make a capture of another tool's trace");
    command->add_option("FILE", flags->input, "Chrome trace JSON or Fuchsia FXT, plain or .zst")
        ->type_name("")
        ->required();
    add_output_flags(*command, *flags);
    command->callback([flags] { import_file(*flags); });
}

void add_export_command(CLI::App& app) {
    const auto flags = std::make_shared<FileFlags>();
    CLI::App* command = app.add_subcommand("export", "Write a capture's events for Perfetto or a spreadsheet");
    command->add_option("FILE", flags->input, "A .visor file")->type_name("")->required();
    command->add_option("-o,--output", flags->output, "A .json file, for a Chrome trace, or a .csv file")
        ->type_name("FILE")
        ->required();
    add_range_flags(*command, *flags);
    command->callback([flags] { export_file(*flags); });
}

void add_capture_command(CLI::App& app) {
    const auto flags = std::make_shared<FileFlags>();
    CLI::App* command = app.add_subcommand("capture", "Record a running game, its history first");
    command->footer("A game that wants a token gets the value of VISOR_TOKEN. Ctrl+C leaves a whole file.");
    command->add_option("ADDRESS", flags->input, "HOST:PORT, PORT on this machine, or tracy://HOST:PORT")
        ->type_name("")
        ->required();
    add_output_flags(*command, *flags);
    add_seconds(*command, "--seconds", flags->seconds, "Stop this long after the history has arrived");
    command->callback([flags] {
        const std::optional<Address> address = parse_game_address(flags->input);
        if (!address) throw CLI::ValidationError(fmt::format("ADDRESS: expected HOST:PORT, not \"{}\"", flags->input));
        capture_game({*address, std::string(text_of(std::getenv("VISOR_TOKEN"))), path_from(flags->output),
                      flags->seconds ? time_of(*flags->seconds) : max_time, flags->level});
    });
}

void add_symbolize_command(CLI::App& app) {
    const auto flags = std::make_shared<FileFlags>();
    CLI::App* command = app.add_subcommand("symbolize", "Give names to the stacks of a game that was stripped");
    command->add_option("FILE", flags->input, "A .visor file")->type_name("")->required();
    command->add_option("--search", flags->search, "A folder with the game's binaries or debug files; may be repeated")
        ->type_name("DIR")
        ->allow_extra_args(false);
    command->add_option("-o,--output", flags->output, "The file to write, instead of replacing FILE")
        ->type_name("FILE");
    command->callback([flags] {
        std::vector<std::filesystem::path> search(flags->search.size());
        std::ranges::transform(flags->search, search.begin(),
                               [](const std::string& place) { return path_from(place); });
        symbolize_capture(path_from(flags->input), search,
                          path_from(flags->output.empty() ? flags->input : flags->output));
    });
}

}  // namespace

void add_file_commands(CLI::App& app) {
    add_capture_command(app);
    add_trim_command(app);
    add_symbolize_command(app);
    add_import_command(app);
    add_export_command(app);
}

}  // namespace visor
