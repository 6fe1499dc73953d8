#include "profiler/run/run_command.hpp"

#include <array>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <stdexcept>

#include <fmt/core.h>
#include <CLI/App.hpp>

#include "client/log.hpp"
#include "client/path.hpp"
#include "profiler/run/launch.hpp"
#include "worker/stream/address.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;

// Each check returns what is wrong with a value, or nothing.

std::string check_overlay(const std::string& value) {
    return value == "hidden" || value == "hud" || value == "timeline" ? "" : "expected hidden, hud or timeline";
}

template <typename Number>
std::string check_number(const std::string& value, Number least, Number most) {
    Number number{};
    const char* const end = value.data() + value.size();
    const auto parsed = std::from_chars(value.data(), end, number);
    if (parsed.ec == std::errc() && parsed.ptr == end && number >= least && number <= most) return "";
    return fmt::format("expected a {}number from {} to {}", std::is_integral_v<Number> ? "whole " : "", least, most);
}

std::string check_limit(const std::string& value) {
    return check_number(value, 0.0, 3'600'000.0);
}

std::string check_path(const std::string& value) {
    return value.empty() ? "expected a path" : "";
}

std::string check_keys(const std::string& value) {
    return value.empty() ? "expected keys" : "";
}

std::string check_address(const std::string& value) {
    return parse_address(value) ? "" : "expected PORT or HOST:PORT";
}

std::string check_token(const std::string& value) {
    return value.empty() ? "expected a token" : "";
}

struct Flag {
    const char* name;
    const char* value_name;
    const char* variable;
    const char* meaning;
    std::string (*check)(const std::string& value);
};

constexpr std::array flags{
    Flag{"--overlay", "MODE", "VISOR_OVERLAY", "What shows at start: hidden, hud (the default) or timeline",
         check_overlay},
    Flag{"--history-mb", "N", "VISOR_HISTORY_MB", "Budget for the history",
         [](const std::string& value) { return check_number(value, 4, 65'536); }},
    Flag{"--pool-mb", "N", "VISOR_POOL_MB", "Room for events that are yet to be collected",
         [](const std::string& value) { return check_number(value, 1, 1'024); }},
    Flag{"--frame-budget-ms", "MS", "VISOR_FRAME_BUDGET_MS", "Longer frames are drawn as over budget",
         [](const std::string& value) { return check_number(value, 0.1, 10'000.0); }},
    Flag{"-o,--output", "FILE", "VISOR_OUTPUT", "Write the whole run to this file as it happens", check_path},
    Flag{"--capture-dir", "FOLDER", "VISOR_CAPTURE_DIR", "Where saved histories go", check_path},
    Flag{"--keys", "KEYS", "VISOR_KEYS", "Hotkeys, such as cycle=F7,inspect=Shift+F7,save=F6", check_keys},
    Flag{"--listen", "ADDRESS", "VISOR_LISTEN", "PORT or HOST:PORT for desktop viewers", check_address},
    Flag{"--token", "TEXT", "VISOR_TOKEN", "What a viewer must know; needed for any address but loopback", check_token},
    Flag{"--tracy-port", "PORT", "VISOR_TRACY_PORT", "Where Tracy's viewers can connect, on loopback",
         [](const std::string& value) { return value == "off" ? "" : check_number(value, 0, 65'535); }},
    Flag{"--sample-hz", "N", "VISOR_SAMPLE_HZ", "Sample the call stacks of running threads so often",
         [](const std::string& value) { return check_number(value, 0, 10'000); }},
    Flag{"--hitch-ms", "MS", "VISOR_HITCH_MS", "Save a capture around any longer frame; 0 saves none", check_limit},
    Flag{"--watchdog-ms", "MS", "VISOR_WATCHDOG_MS", "Save a capture when no frame ends for this long; 0 saves none",
         check_limit},
    Flag{"--hitch-disk-mb", "N", "VISOR_HITCH_DISK_MB",
         "Those two stop when their captures fill this much of the folder",
         [](const std::string& value) { return check_number(value, 1, 1'048'576); }},
    Flag{"--crash-capture", "0|1", "VISOR_CRASH_CAPTURE", "0 leaves the fault signals alone",
         [](const std::string& value) { return check_number(value, 0, 1); }},
    Flag{"--collector-priority", "NICE", "VISOR_COLLECTOR_PRIORITY", "The collector's nice value; 0 keeps the game's",
         [](const std::string& value) { return check_number(value, -20, 19); }},
    Flag{"--collector-core", "N", "VISOR_COLLECTOR_CORE",
         "The one core that the collector runs on; -1 keeps the game's",
         [](const std::string& value) { return check_number(value, -1, 1'023); }},
};

// Paths are made absolute, since launchers change folder before they start the game.
Variables variables_from(const CLI::App& run) {
    Variables variables;
    const char* overlay = std::getenv("VISOR_OVERLAY");
    if (overlay == nullptr || *overlay == '\0') variables["VISOR_OVERLAY"] = "hud";
    if (run.count("--sample") > 0) variables["VISOR_SAMPLE_HZ"] = "1000";
    for (const Flag& flag : flags) {
        const CLI::Option* option = run.get_option(CLI::detail::split_names(flag.name).back());
        if (option->empty()) continue;
        const std::string& value = option->results().front();
        variables[flag.variable] = flag.check == check_path ? fs::absolute(path_from(value)).string() : value;
    }
    if (run.count("--time-draws") > 0) variables["VISOR_TIME_DRAWS"] = "1";
    if (run.count("--gl") > 0) variables.merge(zink_variables());
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    variables["VISOR_DETAIL_RUN_BEGAN"] = std::to_string(now.count());
    return variables;
}

// Better now than after an hour of play.
void check_destinations(const Variables& variables) {
    if (const auto output = variables.find("VISOR_OUTPUT"); output != variables.end())
        check_writable(path_from(output->second));
    if (const auto folder = variables.find("VISOR_CAPTURE_DIR"); folder != variables.end()) {
        std::error_code error;
        fs::create_directories(path_from(folder->second), error);
        if (error) throw std::system_error(error, "cannot make the folder " + folder->second);
    }
}

fs::path layer_data_folder() {
    fs::path folder = (path_of_this_program().parent_path() / VISOR_DATA_FROM_PROGRAM).lexically_normal();
    const fs::path manifest = (folder / "vulkan/implicit_layer.d/visor_layer.json").make_preferred();
    if (!fs::exists(manifest)) {
        throw std::runtime_error("the Vulkan layer is missing: there is no " + manifest.string() +
                                 ". Keep this program in the tree that it was built or installed in");
    }
    return folder;
}

// The game's arguments are the parser's leftovers: as values, it would split those such as "[1,2]".
std::vector<std::string> game_command(const CLI::App& run) {
    std::vector<std::string> command = run.remaining();
    if (command.empty()) {
        command.emplace_back();
    } else if (command.front() != "--") {
        throw CLI::ValidationError(fmt::format(
            "\"{}\" is not a flag of visor run. Put the game and its arguments after --", printable(command.front())));
    }
    command.front() = run.get_option("GAME")->results().front();
    return command;
}

}  // namespace

void add_run_command(CLI::App& app, int& exit_status) {
    // Otherwise a game's argument that is also the name of a command would start that command.
    app.require_subcommand(app.get_require_subcommand_min(), 1);
    CLI::App* run = app.add_subcommand("run", "Start a Vulkan game with the overlay: visor run [flags] -- GAME ARGS");
    run->prefix_command();
    run->footer(
        "F7 cycles the overlay, Shift+F7 inspects it with the mouse, F6 saves the history,\n"
        "and Shift+F6 sets a bookmark.");
    for (const Flag& flag : flags) {
        const auto check = [&flag](const std::string& value) {
            const std::string fault = flag.check(value);
            return fault.empty() ? fault : fmt::format("{}, not \"{}\"", fault, printable(value));
        };
        run->add_option(flag.name)
            ->description(fmt::format("{} [{}]", flag.meaning, flag.variable))
            ->type_name(flag.value_name)
            ->check(check);
    }
    run->add_flag("--time-draws")->description("Give each draw a GPU zone, which slows the game [VISOR_TIME_DRAWS=1]");
    run->add_flag("--sample")->description("The same as --sample-hz 1000");
    run->add_flag("--gl")->description("Run an OpenGL game on Vulkan, through Mesa's zink");
    run->add_option("GAME")->description("The program to start, then its arguments")->required();
    run->callback([run, &exit_status] {
        std::vector<std::string> command = game_command(*run);
        try {
            Variables variables = variables_from(*run);
            check_destinations(variables);
            launch_with_layer(std::move(command), std::move(variables), layer_data_folder());
        } catch (const std::runtime_error& error) {
            log_line(printable(error.what()));
            exit_status = 1;
        }
    });
}

}  // namespace visor
