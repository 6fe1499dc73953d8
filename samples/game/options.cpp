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
        "  1, 2, 3, 4     a hitch: lock, job,      F6         save a capture\n"
        "                 allocations, GPU         M          mark this frame as a hitch\n"
        "  H              a hitch: next sector     R          pause or resume recording\n"
        "  P              pause                    C          switch per-drone zones\n"
        "  Q              quit                     Shift+F6   set a bookmark");
    Options options;
    app.add_option("--frames", options.frames, "Quit after this many frames, each of which plays 1/60 s")
        ->check(CLI::Range(1, 1'000'000'000));
    app.add_option("--width", options.width, "Of the window")->check(CLI::Range(64, 8192))->capture_default_str();
    app.add_option("--height", options.height, "Of the window")->check(CLI::Range(64, 8192))->capture_default_str();
    app.add_flag("!--no-vsync", options.vsync, "Present as fast as possible");
    app.add_flag("--paused", options.paused, "Start paused");
    std::vector<std::string> kinds;
    std::ranges::transform(hitch_names, std::back_inserter(kinds), &HitchName::flag);
    std::vector<std::string> chosen;
    app.add_option("--hitch", chosen, "Cause these hitches, in turn")->delimiter(',')->check(CLI::IsMember(kinds));
    app.add_option("--hitch-every", options.hitch_every, "Frames before each of them")
        ->check(CLI::Range(1, 1'000'000))
        ->capture_default_str();
    app.add_option("--hitch-length", options.hitch_length_ms, "In milliseconds, roughly")
        ->check(CLI::Range(1, 10'000))
        ->capture_default_str();
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        std::exit(app.exit(error) == 0 ? 0 : 2);
    }
    for (const std::string& kind : chosen) {
        options.hitches.push_back(static_cast<Hitch>(std::ranges::find(kinds, kind) - kinds.begin()));
    }
    return options;
}

}  // namespace sample
