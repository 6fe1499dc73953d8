// Visor and Tracy on the same loads, in turn.

#include "tests/bench/figures.hpp"
#include "tests/support/wire.hpp"

namespace visor {
namespace {

// All that it takes to get a load's events into a file.
struct Saved {
    Run game;
    double cpu_ns = 0;
    double peak_bytes = 0;
};

Saved with_visor(const std::string& mode, const std::string& count, const std::string& file) {
    const Run game({PROGRAMS "/zone_load", mode, count}, {"VISOR_OUTPUT=" + file});
    if (Run({VISOR_PROGRAM, "stats", "--json", file}).out.find("\"dropped_events\": 0,") == std::string::npos) {
        throw std::runtime_error("Visor dropped events");
    }
    return {game, game.cpu_ns, game.peak_bytes()};
}

Saved with_peer(const std::string& load, const std::string& capture, const std::string& mode, const std::string& count,
                const std::string& file) {
    const std::string port = std::to_string(Port().number());
    Process saver({capture, "-a", "127.0.0.1", "-p", port, "-f", "-o", file});
    const Run game({load, mode, count},
                   {"ZONE_LOAD_WAIT=1", "TRACY_NO_EXIT=1", "TRACY_ONLY_LOCALHOST=1", "TRACY_PORT=" + port});
    const Outcome saved = saver.wait();
    if (saved.status != 0) throw std::runtime_error(capture + " failed: " + saved.err);
    return {game, game.cpu_ns + saved.cpu_ns, game.peak_bytes() + static_cast<double>(saved.peak_kib) * 1024};
}

}  // namespace

void measure_peer(Figures& figures, const std::string& load, const std::string& capture) {
    const ScratchFolder folder;
    const std::array<std::string, 2> names{"Visor", "the peer"};
    const std::array files{folder / "run.visor", folder / "run.peer"};
    const std::array empty{with_visor("empty", "5000000", files[0]),
                           with_peer(load, capture, "empty", "5000000", files[1])};
    const Run bare({PROGRAMS "/zone_load_bare", "game", "2000"});
    const std::array game{with_visor("game", "2000", files[0]), with_peer(load, capture, "game", "2000", files[1])};
    const double floor = empty[0].game["floor_ns"];

    const auto compare = [&](const char* figure, const char* unit, const std::function<double(std::size_t)>& of) {
        for (const std::size_t side : {0, 1}) {
            figures.add(fmt::format("{}: {}", figure, names.at(side)), unit, 0, of(side));
        }
    };
    figures.add("F: two timer reads", "ns", 0, floor);
    compare("Empty zone", "F",
            [&](std::size_t side) { return empty.at(side).game["zone_ns"] / empty.at(side).game["floor_ns"]; });
    compare("All CPU added per zone", "F",
            [&](std::size_t side) { return (game.at(side).cpu_ns - bare.cpu_ns) / game_zones / floor; });
    compare("Memory per zone", "B",
            [&](std::size_t side) { return (game.at(side).peak_bytes - bare.peak_bytes()) / game_zones; });
    compare("File size per zone", "B", [&](std::size_t side) {
        return static_cast<double>(std::filesystem::file_size(files.at(side))) / game_zones;
    });
}

}  // namespace visor
