// Runs the loads in turn, several times over, and prints each figure against its target.
// docs/performance.md gives the method. Exits with 3 if a target is missed.

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/bench/figures.hpp"
#include "tests/support/desktop/desktop.hpp"

namespace visor {
namespace {

constexpr int rounds = 5;
constexpr int few_rounds = 3;

// A run that drops events meets no target.
// With no count of zones, the load prints it as its steps.
Run recorded(const std::vector<std::string>& command, const std::string& path, std::optional<double> expected) {
    Run outcome(command, {"VISOR_OUTPUT=" + path});
    const double zones = expected ? *expected : outcome["steps"];
    const auto stats = nlohmann::json::parse(Run({VISOR_PROGRAM, "stats", "--json", path}).out);
    double count = 0;
    for (const auto& thread : stats["threads"]) {
        count += thread["zone_count"].get<double>();
    }
    const auto dropped = stats["dropped_events"].get<std::uint64_t>();
    if (dropped > 0 || count != zones) {
        throw std::runtime_error(
            fmt::format("{} has {} zones of {}, and dropped {} events", command[0], count, zones, dropped));
    }
    return outcome;
}

void measure_recording(Figures& figures) {
    const ScratchFolder folder;
    const std::string file = folder / "run.visor";
    const Run empty = recorded({PROGRAMS "/zone_load", "empty", "5000000"}, file, 5'000'000);
    const double floor = empty["floor_ns"];
    figures.add("F: two timer reads", "ns", 0, floor);
    figures.add("Empty zone, on the calling thread", "F", 1.05, empty["zone_ns"] / floor);
    const Run named = recorded({PROGRAMS "/call_costs", "names"}, file, 3'000'000);
    figures.add("Zone named at run time", "F", 1.8, named["step_ns"] / named["floor_ns"]);
    for (const auto& [mode, name, target] : {std::tuple("allocations", "Allocation and free", 1.3),
                                             std::tuple("locks", "Uncontended lock and unlock, with the mutex", 1.4)}) {
        const Run calls = recorded({PROGRAMS "/call_costs", mode}, file, 0);
        figures.add(name, "F", target, calls["step_ns"] / calls["floor_ns"]);
        figures.add(fmt::format("  the collector's CPU for those {}", mode), "F", 0,
                    ((calls.cpu_ns - calls["thread_ns"]) / calls["steps"]) / calls["floor_ns"]);
    }

    const Run bare({PROGRAMS "/zone_load_bare", "game", "2000"});
    const Run game = recorded({PROGRAMS "/zone_load", "game", "2000"}, file, game_zones);
    const Run bare_again({PROGRAMS "/zone_load_bare", "game", "2000"});
    const double bare_cpu = (bare.cpu_ns + bare_again.cpu_ns) / 2;
    figures.add("All CPU added per zone, up to the saved file", "F", 2.3,
                (game.cpu_ns - bare_cpu) / game_zones / floor);
    figures.add("  noise: the bare load against itself", "F", 0,
                (bare_again.cpu_ns - bare.cpu_ns) / game_zones / floor);
    figures.add("Memory held per zone", "B", 2, (game.peak_bytes() - bare.peak_bytes()) / game_zones);
    figures.add("File size per zone", "B", 1.1, static_cast<double>(std::filesystem::file_size(file)) / game_zones);

    const Run stats({VISOR_PROGRAM, "stats", file});
    figures.add("Open the file and print statistics, per zone", "F", 0.1, stats.wall_ns / game_zones / floor);
    figures.add("  its memory", "MB", 64, stats.peak_bytes() / megabyte);
}

void measure_hard_loads(Figures& figures) {
    const ScratchFolder folder;
    const std::string file = folder / "run.visor";
    const double floor = Run({PROGRAMS "/zone_load", "empty", "1000000"})["floor_ns"];
    for (const auto& [load, name] :
         {std::pair("threads", "16 threads"), std::pair("sites", "20,000 sites"),
          std::pair("texts", "Text on every zone"), std::pair("sparse", "One zone a frame on 200 threads"),
          std::pair("allocations", "A million allocations a second")}) {
        std::vector<double> costs;
        for (const char* scale : {"1", "10"}) {
            const Run run = recorded({PROGRAMS "/hard_loads", load, scale}, file,
                                     load == std::string_view("allocations") ? std::optional(0.0) : std::nullopt);
            costs.push_back((run.cpu_ns - run["own_ns"]) / run["steps"] / floor);
        }
        figures.add(fmt::format("{}: Visor's threads", name), "F", 0, costs[0]);
        figures.add(fmt::format("  each at ten times the size, against that: {}", load), "x", 1.5, costs[1] / costs[0]);
    }
}

void measure_import(Figures& figures) {
    const ScratchFolder folder;
    std::vector<std::pair<double, double>> per_byte;
    for (const char* frames : {"50", "500"}) {
        const Run game({PROGRAMS "/zone_load", "game", frames}, {"VISOR_OUTPUT=" + folder / "run.visor"});
        const Run out({VISOR_PROGRAM, "export", folder / "run.visor", "-o", folder / "run.json"});
        const Run in({VISOR_PROGRAM, "import", folder / "run.json", "-o", folder / "back.visor"});
        const auto size = static_cast<double>(std::filesystem::file_size(folder / "run.json"));
        per_byte.emplace_back(in.cpu_ns / size, in.peak_bytes() / size);
        if (per_byte.size() == 1) continue;
        figures.add("Chrome trace of 5 M zones", "MB", 0, size / megabyte);
        for (const auto& [name, run] : {std::pair("export", &out), std::pair("import", &in)}) {
            figures.add(fmt::format("  its {}", name), "s", 0, run->wall_ns / 1e9);
            figures.add(fmt::format("  the {}'s memory", name), "MB", 0, run->peak_bytes() / megabyte);
        }
    }
    figures.add("  the import's time per byte, against a tenth of it", "x", 1.5, per_byte[1].first / per_byte[0].first);
    figures.add("  its memory per byte, likewise", "x", 1.5, per_byte[1].second / per_byte[0].second);
}

void measure_stacks(Figures& figures) {
    const ScratchFolder folder;
    const std::string file = folder / "run.visor";
    const std::string load = PROGRAMS "/call_costs";
    const Run framed = recorded({load + "_with_frame_pointers", "stacks"}, file, 3'000'000);
    figures.add("Zone with a 16-frame stack, with frame pointers", "F", 3.5, framed["step_ns"] / framed["floor_ns"]);
    const Run plain = recorded({load, "stacks"}, file, 3'000'000);
    figures.add("  without them", "F", 14, plain["step_ns"] / plain["floor_ns"]);

    const Run alone({load, "interruptions"});
    const Run sampled({load, "interruptions"}, {"VISOR_SAMPLE_HZ=1000"});
    const Run perf({"perf", "record", "-q", "-g", "-e", "cpu-clock", "-F", "1000", "-o", folder / "perf.data", load,
                    "interruptions"});
    figures.add("Sampling at 1 kHz, of a busy thread's time", "%", 0, sampled["lost_percent"] - alone["lost_percent"]);
    figures.add("  perf record -g", "%", 0, perf["lost_percent"] - alone["lost_percent"]);
    figures.add("  Visor's, less perf's", "%", 1, sampled["lost_percent"] - perf["lost_percent"]);
    figures.add("  Visor's threads, of a core, with the symbols", "%", 0,
                100 * (sampled.cpu_ns - sampled["thread_ns"]) / sampled["thread_ns"]);
}

// The default budget of 128 MB is full after some 130 million zones. From there on memory must be flat.
void measure_growth(Figures& figures) {
    const Run bare({PROGRAMS "/zone_load_bare", "game", "1"});
    const Run game({PROGRAMS "/zone_load", "game", "20000"});
    const Run longer({PROGRAMS "/zone_load", "game", "40000"});
    figures.add("Growth of memory over 200 M zones", "MB", 128 + 32,
                (game.peak_bytes() - bare.peak_bytes()) / megabyte);
    figures.add("  and over 200 M more", "MB", 8, (longer.peak_bytes() - game.peak_bytes()) / megabyte);
}

void measure_stream(Figures& figures) {
    const double floor = Run({PROGRAMS "/zone_load", "empty", "1000000"})["floor_ns"];
    const Run costs({PROGRAMS "/stream_costs"});
    figures.add("A live viewer's lag, 99th percentile", "ms", 100, costs["p99_lag_ns"] / 1e6);
    figures.add("  its median", "ms", 0, costs["median_lag_ns"] / 1e6);
    for (const std::string viewer : {"followed", "stuck"}) {
        figures.add(fmt::format("  the game's added CPU per zone, {}", viewer), "F", 0,
                    (costs[viewer + "_cpu_ns"] - costs["alone_cpu_ns"]) / (2 * game_zones) / floor);
        figures.add(fmt::format("  the game's added memory, {}", viewer), "MB", 0,
                    (costs[viewer + "_peak_bytes"] - costs["alone_peak_bytes"]) / megabyte);
    }
}

void measure_overlay(Figures& figures) {
    const Run overlay({PROGRAMS "/overlay_bench"});
    figures.add("HUD, on the render thread", "F", 5'000, overlay["hud_ns"] / overlay["floor_ns"]);
    figures.add("Timeline of 8 threads, at the costliest zoom", "F", 23'000,
                overlay["timeline_ns"] / overlay["floor_ns"]);
    figures.add("  while playing", "F", 23'000, overlay["timeline_live_ns"] / overlay["floor_ns"]);
    figures.add("  building it with warm caches", "F", 0, overlay["timeline_warm_ns"] / overlay["floor_ns"]);
}

void measure_layer(Figures& figures) {
    const Desktop desktop(1920, 480);
    const std::vector<std::string> variables = desktop.variables({"VK_INSTANCE_LAYERS=", "VISOR_TEST_NO_VALIDATION=1"});
    const std::string program = PROGRAMS "/layer_load";
    const Run draws({VISOR_PROGRAM, "run", "--", program, "draws"}, variables);
    const double floor = draws["floor_ns"];
    figures.add("Layer: each of 10,000 draws", "F", 0.5, draws["draw_ns"] / floor);
    figures.add("  recording a label's zone", "F", 0, draws["label_ns"] / floor);

    using Words = std::vector<std::string>;
    const auto play = [&](Words command, const char* load) {
        command.insert(command.end(), {program, load});
        return Run(command, variables);
    };
    const Words hidden{VISOR_PROGRAM, "run", "--overlay", "hidden", "--"};
    const Words hud{VISOR_PROGRAM, "run", "--overlay", "hud", "--"};
    for (const auto& [name, command] :
         {std::pair("without the layer", Words()), std::pair("hidden", hidden), std::pair("with the HUD", hud),
          std::pair("with MangoHud", Words{"env", "MANGOHUD=1"})}) {
        figures.add(std::string("Frame time ") + name, "ms", 0, play(command, "uncapped")["frame_ns"] / 1e6);
    }

    const Run quiet = play(hidden, "paced");
    figures.add("Visor's CPU per frame at 60 fps, hidden", "F", 2'500,
                (quiet["visor_ns"] + quiet["visor_threads_ns"]) / floor);
    figures.add("  of that on the render thread, hidden", "F", 0, quiet["visor_ns"] / floor);
    const Run shown = play(hud, "paced");
    const double own = shown["visor_ns"] + shown["visor_threads_ns"];
    figures.add("Visor's CPU per frame with the HUD", "F", 0, own / floor);
    figures.add("  of that on the render thread", "F", 0, shown["visor_ns"] / floor);
    figures.add("MangoHud's, on the render thread", "F", 0, shown["mangohud_ns"] / floor);
    figures.add("The HUD against MangoHud", "x", 1, own / shown["mangohud_ns"]);
}

void measure_large_file(Figures& figures) {
    const ScratchFolder folder;
    const Run written({PROGRAMS "/overlay_bench", "write", folder.path()});
    for (int round = 0; round < few_rounds; ++round) {
        const Run files({PROGRAMS "/overlay_bench", "files", folder.path()});
        figures.add("Timeline over 100 M zones against 1 M, at worst", "x", 1.3, files["frame_ratio"]);
        figures.add("  the costliest frame over 1 M", "ms", 0, files["frame_1m_ns"] / 1e6);
        figures.add("  the costliest frame over 100 M", "ms", 0, files["frame_100m_ns"] / 1e6);

        const Run browsed({PROGRAMS "/overlay_bench", "browse", folder / "100m.visor"});
        for (const auto& [key, name] : {std::pair("open_ns", "100 M zones: from opening to the first view"),
                                        std::pair("zoom_out_ns", "  wait for the whole file in view"),
                                        std::pair("median_zoom_ns", "  wait after zooming in, median"),
                                        std::pair("longest_zoom_ns", "  wait after zooming in, longest"),
                                        std::pair("median_pan_ns", "  wait after panning, median"),
                                        std::pair("longest_pan_ns", "  wait after panning, longest")}) {
            figures.add(name, "ms", 0, browsed[key] / 1e6);
        }
        for (const auto& [key, name] : {std::pair("zoomed_out_own_bytes", "  anonymous memory, zoomed out"),
                                        std::pair("zoomed_in_own_bytes", "  after every zoom and pan"),
                                        std::pair("most_own_bytes", "  at most, with the lane cache full"),
                                        std::pair("mapped_bytes", "  resident pages of the file"),
                                        std::pair("file_bytes", "  size of the file")}) {
            figures.add(name, "MB", 0, browsed[key] / megabyte);
        }
    }
}

}  // namespace
}  // namespace visor

// With the name of a group, only its figures.
int main(int count, char** arguments) {
    using namespace visor;
    const std::vector<std::tuple<std::string, void (*)(Figures&), int>> groups{
        {"stacks", measure_stacks, rounds},       {"layer", measure_layer, few_rounds},
        {"recording", measure_recording, rounds}, {"growth", measure_growth, 1},
        {"hard", measure_hard_loads, few_rounds}, {"stream", measure_stream, few_rounds},
        {"overlay", measure_overlay, few_rounds}, {"files", measure_large_file, 1},
        {"import", measure_import, few_rounds}};
    try {
        Figures figures;
        bool is_known = count == 4 && arguments[1] == std::string_view("peer");
        for (int round = 0; is_known && round < rounds; ++round) {
            measure_peer(figures, arguments[2], arguments[3]);
        }
        for (const auto& [name, measure, times] : groups) {
            if (count > 1 && std::find(arguments + 1, arguments + count, name) == arguments + count) continue;
            is_known = true;
            for (int round = 0; round < times; ++round) {
                measure(figures);
            }
        }
        if (!is_known) throw std::runtime_error("there is no such group: see scripts/bench");
        return figures.print() ? 0 : 3;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
