#include "profiler/desktop/command.hpp"

#include <cstdlib>

#include <CLI/CLI.hpp>

#include "client/path.hpp"
#include "client/text.hpp"
#include "profiler/desktop/main_loop.hpp"
#include "worker/file/capture_writer.hpp"
#include "worker/stream/address.hpp"

namespace visor {

void add_open_command(CLI::App& app) {
    const auto options = std::make_shared<DesktopOptions>();
    CLI::App* command = app.add_subcommand("open", "Start the desktop profiler; the word \"open\" may be left out");
    command->add_option(
        "SOURCE", options->source,
        "A .visor file, a Chrome or Fuchsia trace, the [HOST:]PORT of a game that listens, or tracy://HOST:PORT");
    command->add_option("--history-mb", options->history_mb, "How much of a running game's history to keep")
        ->check(CLI::Range(8, 1 << 20))
        ->capture_default_str();
    command->add_option("--level", options->zstd_level, "The zstd level of saved files; 0 copies blocks as they are")
        ->check(CLI::Range(0, max_zstd_level))
        ->capture_default_str();
    command->footer("VISOR_TOKEN is sent to a game that has one. Without it, the window asks.");
    command->callback([options] {
        // A slip at the terminal is answered there.
        if (!options->source.empty() && !parse_game_address(options->source) &&
            !std::filesystem::exists(path_from(options->source))) {
            throw std::runtime_error(options->source + ": there is no such file, and it is not [HOST:]PORT either");
        }
        options->token = text_of(std::getenv("VISOR_TOKEN"));
        run_desktop(*options);
    });
}

std::vector<std::string> with_implied_open(const CLI::App& app, int argc, char** argv) {
    std::vector<std::string> arguments(std::reverse_iterator(argv + argc),
                                       std::reverse_iterator(argv + std::min(argc, 1)));
    if (!arguments.empty()) {
        const std::string& first = arguments.back();
        const auto is_named = [&](const CLI::App* command) { return command->check_name(first); };
        const bool is_flag = first.starts_with('-');
        if (is_flag ? app.get_option_no_throw(first) != nullptr : !app.get_subcommands(is_named).empty())
            return arguments;
        std::error_code ignored;
        if (!is_flag && first.find_first_of("./") == std::string::npos && !parse_game_address(first) &&
            !std::filesystem::exists(path_from(first), ignored)) {
            throw CLI::ValidationError("\"" + first + "\" is not a subcommand, a file or an address");
        }
    }
    arguments.emplace_back("open");
    return arguments;
}

}  // namespace visor
