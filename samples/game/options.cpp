#include "samples/game/options.hpp"

#include <CLI/CLI.hpp>

namespace sample {

Options parse_options(int argc, char** argv) {
    CLI::App app("An arena shooter, instrumented with Visor. It plays itself until you steer or shoot.",
                 "visor-sample");
    app.footer(
        "Keys:\n"
        "  WASD, arrows   fly                      F7         hidden, HUD, timeline\n"
        "  mouse, Space   aim and shoot            Shift+F7   freeze and inspect\n"
        "  H              cause a hitch            F6         save a capture\n"
        "  C              switch per-drone zones\n"
        "  P              pause\n"
        "  Q              quit");
    Options options;
    app.add_option("--frames", options.frames, "Quit after this many frames, each of which plays 1/60 s")
        ->check(CLI::Range(1, 1'000'000'000));
    app.add_option("--width", options.width, "Of the window")->check(CLI::Range(64, 8192))->capture_default_str();
    app.add_option("--height", options.height, "Of the window")->check(CLI::Range(64, 8192))->capture_default_str();
    app.add_flag("!--no-vsync", options.vsync, "Present as fast as possible");
    app.add_flag("--paused", options.paused, "Start paused");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        std::exit(app.exit(error) == 0 ? 0 : 2);
    }
    return options;
}

}  // namespace sample
