#include "profiler/files/commands.hpp"

#include <cmath>
#include <future>

#include <fmt/core.h>
#include <CLI/App.hpp>

#include "client/log.hpp"
#include "client/path.hpp"
#include "client/text.hpp"
#include "profiler/files/capture.hpp"
#include "profiler/files/symbolize.hpp"
#include "profiler/files/terminal.hpp"
#include "profiler/reports/scope.hpp"
#include "worker/file/capture_file.hpp"
#include "worker/file/capture_writer.hpp"
#include "worker/file/excerpt.hpp"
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

// Runs `work` on another thread, and cancels it at Ctrl+C.
void with_progress(const char* doing, const std::function<void(Progress&)>& work) {
    Progress progress;
    std::future<void> done = std::async(std::launch::async, [&] { work(progress); });
    while (done.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        progress.cancelled = interrupts() > 0;
        show_progress(fmt::format("{} {} of {}", doing, format_bytes(progress.done), format_bytes(progress.total)));
    }
    show_progress("");
    done.get();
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

void trim(const FileFlags& flags) {
    if (flags.to && *flags.to <= flags.from.value_or(0)) throw CLI::ValidationError("--to must be later than --from");
    count_interrupts();
    std::optional<CaptureFile> input;
    with_progress("reading", [&](Progress& progress) { input.emplace(path_from(flags.input), &progress); });
    SnapshotPtr capture = input->latest();
    try {
        if (flags.section || flags.from || flags.to) {
            capture = std::make_shared<const Snapshot>(excerpt(*capture, range_to_keep(*capture, flags)));
        }
        with_progress("writing", [&](Progress& progress) {
            save_capture(capture, path_from(flags.output), {flags.level, &progress});
        });
    } catch (const std::system_error&) {
        throw;  // it names the output
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(flags.input + ": " + error.what());
    }
    input->check_unchanged();
    log_line(fmt::format("saved {}: {} to {}, {}", printable(flags.output),
                         format_moment(capture->range.start, millisecond),
                         format_moment(capture->range.end, millisecond),
                         format_bytes(std::filesystem::file_size(path_from(flags.output)))));
}

void add_trim_command(CLI::App& app) {
    const auto flags = std::make_shared<FileFlags>();
    CLI::App* command = app.add_subcommand("trim", "Write part of a capture to a file, or compress it further");
    command->add_option("FILE", flags->input, "A .visor file")->type_name("")->required();
    add_output_flags(*command, *flags);
    CLI::Option* from = add_seconds(*command, "--from", flags->from, "Where to start, in the timeline's seconds");
    CLI::Option* to = add_seconds(*command, "--to", flags->to, "Where to end");
    CLI::Option* section =
        command->add_option("--section", flags->section, "From the first section of this label to the last");
    section->type_name("LABEL")->excludes(from, to);
    command->add_option("--category", flags->category, "And of this category")->type_name("NAME")->needs(section);
    command->callback([flags] { trim(*flags); });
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
}

}  // namespace visor
