// Times the queries behind Find zone, the flame graph, the call tree and frame statistics on a capture.
#include <chrono>
#include <cstdlib>

#include <fmt/format.h>

#include "tests/support/open_capture.hpp"
#include "worker/parallel.hpp"
#include "worker/queries/call_tree.hpp"
#include "worker/queries/find_zone.hpp"
#include "worker/queries/frame_report.hpp"
#include "worker/queries/statistics.hpp"

namespace {

// `query` returns how many things it found.
void report(std::string_view name, const std::function<std::uint64_t()>& query) {
    std::array<double, 5> times{};
    std::uint64_t count = 0;
    for (double& time : times) {
        const auto start = std::chrono::steady_clock::now();
        count = query();
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(times);
    fmt::print("{:<32} {:8.1f} ms ({:.1f} to {:.1f}), {} found\n", name, times[2], times.front(), times.back(), count);
}

}  // namespace

int main(int count, char** arguments) try {
    using namespace visor;
    if (count != 3) throw std::invalid_argument("usage: analysis_times FILE CORES");
    use_cores(std::stoi(arguments[2]));
    const SnapshotPtr capture = open_capture(arguments[1]);
    const Snapshot& snapshot = *capture;
    const ZoneScope all{snapshot.range};
    std::vector<SiteStatistics> sites = zone_statistics(snapshot, all.range).sites;
    if (sites.empty()) throw std::invalid_argument("the capture has no zones");
    std::ranges::sort(sites, {}, [](const SiteStatistics& entry) { return entry.summary.count; });

    report("Find zone, the rarest site", [&] { return find_zones(snapshot, {all, sites.front().site}).all.count; });
    report("Find zone, the commonest site", [&] { return find_zones(snapshot, {all, sites.back().site}).all.count; });
    CallTree tree;
    report("Flame graph or top-down tree", [&] { return (tree = top_down_tree(snapshot, all)).nodes.size(); });
    report("Bottom-up tree from that", [&] { return bottom_up_tree(tree).nodes.size(); });
    report("Frame statistics", [&] {
        return survey_frames(snapshot, {main_frames, all.range}).measures[0].spread.count;
    });
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return EXIT_FAILURE;
}
