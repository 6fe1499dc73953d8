// What the overlay costs the render thread: its CPU time for building a frame and recording its commands.
// Prints "name value" lines, in nanoseconds and bytes. Given a folder for PICTURES, it saves what it drew there.
//
//   overlay_bench [PICTURES]                over histories in memory, as in a game
//   overlay_bench write FOLDER              makes captures of 1 and 100 million zones
//   overlay_bench files FOLDER [PICTURES]   over those two, mapped, at each zoom
//   overlay_bench browse FILE               the waits and the memory while zooming and panning in any capture
#include <cstdlib>
#include <fstream>
#include <thread>

#include <fmt/format.h>

#include "tests/bench/overlay/busy_game.hpp"
#include "tests/bench/overlay/subject.hpp"
#include "worker/file/capture_file.hpp"
#include "worker/file/capture_writer.hpp"
#include "worker/parallel.hpp"

namespace visor::test {
namespace {

constexpr int frames_per_step = 9;

double time_two_timer_reads() {
    constexpr int pairs = 20'000;
    const std::int64_t start = thread_cpu_ns();
    for (int read = 0; read < 2 * pairs; ++read) {
        read_ticks();
    }
    return static_cast<double>(thread_cpu_ns() - start) / pairs;
}

std::shared_ptr<SnapshotSource> record(int zones) {
    std::shared_ptr<SnapshotSource> recording = record_busy_game(zones / busy_game_zones_per_frame);
    const SnapshotPtr frozen = recording->freeze();
    if (frozen->range.start != 0 || frozen->overhead.zones != static_cast<std::uint64_t>(zones)) {
        throw std::runtime_error("the history does not hold every zone");
    }
    return recording;
}

void measure_histories(const std::filesystem::path& pictures) {
    Gpu gpu;
    const auto large_history = record(100'000'000);
    Subject hud(gpu, large_history, VISOR_OVERLAY_HUD);
    Subject live(gpu, large_history, VISOR_OVERLAY_TIMELINE);
    Subject large(gpu, large_history, VISOR_OVERLAY_HIDDEN);
    Subject active(gpu, record_busy_game(300, true), VISOR_OVERLAY_HIDDEN);
    active.inspect_all_history();
    large.inspect_all_history();

    std::vector<double> floors;
    double activities_wait = 0;
    double warm = 0;
    for (int step = 0; step < zoom_steps; ++step) {
        for (int frame = 1; frame <= frames_per_step; ++frame) {
            const auto picture = [&](const char* name) {
                const bool saves = !pictures.empty() && frame == frames_per_step;
                return saves ? pictures / fmt::format("{}-{:02}.png", name, step) : std::filesystem::path();
            };
            floors.push_back(time_two_timer_reads());
            hud.measure_frame(step == 0 ? picture("hud") : "");
            live.measure_frame(step == 0 ? picture("live") : "");
            active.measure_frame(picture("activities"));
            large.measure_frame(picture("inspect"));
        }
        std::vector<double> warm_builds(frames_per_step);
        std::ranges::generate(warm_builds, [&] { return active.measure_warm_build(); });
        warm = std::max(warm, median(warm_builds));
        large.zoom_in();
        if (step >= 3) activities_wait = std::max(activities_wait, active.zoom_in().wall);
    }

    fmt::print("floor_ns {:.2f}\nhud_ns {:.0f}\n", median(floors), hud.cost());
    fmt::print("timeline_ns {:.0f}\n", std::max({live.cost(), large.cost(), active.cost()}));
    fmt::print("timeline_activities_ns {:.0f}\nactivities_zoom_wait_ns {:.0f}\n", active.cost(), activities_wait);
    fmt::print("timeline_live_ns {:.0f}\ntimeline_warm_ns {:.0f}\n", live.cost(), warm);
}

void write_files(const std::filesystem::path& folder) {
    save_capture(record(1'000'000)->freeze(), folder / "1m.visor");
    save_capture(record(100'000'000)->freeze(), folder / "100m.visor");
}

// From /proc/self/status.
double resident_bytes(const std::string& field) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(field + ":")) return std::stod(line.substr(field.size() + 1)) * 1024;
    }
    throw std::runtime_error("the kernel does not report " + field);
}

// The overlay expects a running game, and would wait half a second for a newer snapshot. The desktop profiler does not.
class MappedCapture final : public SnapshotSource {
public:
    explicit MappedCapture(const std::filesystem::path& path) : file_(path) {}

    SnapshotPtr latest() override { return std::make_shared<const Snapshot>(*file_.latest()); }
    SnapshotPtr freeze() override { return file_.freeze(); }
    std::size_t cache_bytes() const override { return file_.cache_bytes(); }

private:
    CaptureFile file_;
};

void measure_files(const std::filesystem::path& folder, const std::filesystem::path& pictures) {
    // Up to this step the smaller file is shown whole. From there on the two show as much time.
    constexpr int first_shared_step = 4;
    Gpu gpu;
    Subject small(gpu, std::make_shared<MappedCapture>(folder / "1m.visor"), VISOR_OVERLAY_HIDDEN);
    Subject large(gpu, std::make_shared<MappedCapture>(folder / "100m.visor"), VISOR_OVERLAY_HIDDEN);
    small.inspect_all_history();
    large.inspect_all_history();
    double worst_ratio = 0;
    for (int step = 0; step < zoom_steps; ++step) {
        std::vector<double> of_small;
        std::vector<double> of_large;
        for (int frame = 1; frame <= frames_per_step; ++frame) {
            const bool saves = !pictures.empty() && frame == frames_per_step;
            of_small.push_back(small.measure_frame(""));
            of_large.push_back(large.measure_frame(saves ? pictures / fmt::format("file-{:02}.png", step) : ""));
        }
        fmt::print("zoom_{:02}_frame_ns {:.0f} against {:.0f}\n", step, median(of_large), median(of_small));
        worst_ratio = std::max(worst_ratio, median(of_large) / median(of_small));
        large.zoom_in();
        if (step >= first_shared_step) small.zoom_in();
    }
    fmt::print("frame_1m_ns {:.0f}\nframe_100m_ns {:.0f}\nframe_ratio {:.3f}\n", small.cost(), large.cost(),
               worst_ratio);
}

// Nothing is rendered, so that the memory is Visor's and not the software driver's.
void browse(const std::filesystem::path& path) {
    // In the larger file each decodes blocks that no other does: together, over twice what the lane cache holds.
    constexpr int dives = 40;
    Gpu gpu;
    const auto mapped_bytes = [] { return resident_bytes("RssFile") + resident_bytes("RssShmem"); };
    const double mapped_before = mapped_bytes();
    const auto own_bytes = [before = resident_bytes("RssAnon")] { return resident_bytes("RssAnon") - before; };

    const OsTime start = read_os_time();
    Subject subject(gpu, std::make_shared<MappedCapture>(path), VISOR_OVERLAY_HIDDEN);
    subject.inspect();
    fmt::print("open_ns {}\n", raw(read_os_time()) - raw(start));
    fmt::print("zoom_out_ns {:.0f}\n", subject.zoom_out().wall);
    fmt::print("zoomed_out_own_bytes {:.0f}\n", own_bytes());

    std::vector<double> zooms;
    std::vector<double> pans;
    double most_own = 0;
    for (int step = 1; step < zoom_steps; ++step) {
        const Wait zoom = subject.zoom_in();
        const Wait pan = subject.pan();
        zooms.push_back(zoom.wall);
        pans.push_back(pan.wall);
        most_own = std::max(most_own, own_bytes());
        fmt::print("step_{:02} zoom {:.0f} ms ({:.0f} of CPU), pan {:.0f} ms ({:.0f}), own {:.0f} MB\n", step,
                   zoom.wall / 1e6, zoom.cpu / 1e6, pan.wall / 1e6, pan.cpu / 1e6, own_bytes() / (1 << 20));
    }
    fmt::print("median_zoom_ns {:.0f}\nlongest_zoom_ns {:.0f}\n", median(zooms), std::ranges::max(zooms));
    fmt::print("median_pan_ns {:.0f}\nlongest_pan_ns {:.0f}\n", median(pans), std::ranges::max(pans));
    fmt::print("zoomed_in_own_bytes {:.0f}\n", most_own);

    for (int dive = 0; dive < dives; ++dive) {
        subject.dive_at(static_cast<float>(300 + 36 * dive));
        most_own = std::max(most_own, own_bytes());
    }
    fmt::print("most_own_bytes {:.0f}\nmapped_bytes {:.0f}\nfile_bytes {}\n", most_own, mapped_bytes() - mapped_before,
               file_size(path));
}

}  // namespace
}  // namespace visor::test

int main(int count, char** arguments) {
    setenv("VISOR_TEST_NO_VALIDATION", "1", 1);
    const auto argument = [&](int index) { return std::string(index < count ? arguments[index] : ""); };
    try {
        if (argument(1) == "write") {
            visor::test::write_files(argument(2));
        } else if (argument(1) == "browse") {
            visor::use_cores(std::thread::hardware_concurrency());
            visor::test::browse(argument(2));
        } else if (argument(1) == "files") {
            visor::test::measure_files(argument(2), argument(3));
        } else {
            visor::test::measure_histories(argument(1));
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "overlay_bench: %s\n", error.what());
        return 1;
    }
}
