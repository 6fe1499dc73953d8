// The `visor` program: parses the command line, and turns failures into exit statuses.

#include <CLI/CLI.hpp>

#include "client/log.hpp"
#include "profiler/desktop/command.hpp"
#include "profiler/files/commands.hpp"
#include "profiler/files/terminal.hpp"
#include "profiler/report_commands.hpp"
#include "profiler/run/run_command.hpp"
#include "worker/host/machine.hpp"
#include "worker/parallel.hpp"

namespace {

constexpr int bad_input = 1;
constexpr int wrong_usage = 2;

int run(int argc, char** argv) {
    visor::prepare_terminal();
    CLI::App app("Visor, a profiler inside the game", "visor");
    app.set_version_flag("--version", "visor " VISOR_VERSION);
    visor::use_cores(visor::core_count());
    int status = 0;
    visor::add_open_command(app);
    visor::add_run_command(app, status);
    visor::add_file_commands(app);
    visor::add_report_commands(app, status);
    try {
        app.parse(visor::with_implied_open(app, argc, argv));
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        visor::log_line(visor::printable(error.what()) + " (see --help)");
        return wrong_usage;
    }
    return status;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        visor::log_line(visor::printable(error.what()));
        return bad_input;
    }
}
