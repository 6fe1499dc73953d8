// What the overlay costs the render thread: its CPU time for building a frame and recording its commands.
// Prints "name value" lines, in nanoseconds and bytes. Given a folder for PICTURES, it saves what it drew there.
//
//   overlay_bench [PICTURES]                over histories in memory, as in a game
//   overlay_bench write FOLDER              makes captures of 1 and 100 million zones
//   overlay_bench files FOLDER [PICTURES]   over those, as in the desktop profiler
#include <cstdlib>
#include <fstream>
#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>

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
        large.zoom_in();
        if (step >= 3) activities_wait = std::max(activities_wait, active.zoom_in());
    }

    fmt::print("floor_ns {:.2f}\nhud_ns {:.0f}\n", median(floors), hud.cost());
    fmt::print("timeline_ns {:.0f}\n", std::max({live.cost(), large.cost(), active.cost()}));
    fmt::print("timeline_activities_ns {:.0f}\nactivities_zoom_wait_ns {:.0f}\n", active.cost(), activities_wait);
    fmt::print("timeline_live_ns {:.0f}\n", live.cost());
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

// The inspector over one file, and how long it has made its user wait.
class FileSubject : public Subject {
public:
    FileSubject(Gpu& gpu, const std::filesystem::path& path, OsTime start = read_os_time())
        : Subject(gpu, std::make_shared<CaptureFile>(path), VISOR_OVERLAY_HIDDEN) {
        inspect();
        opening_ = static_cast<double>(raw(read_os_time()) - raw(start));
        waits_.push_back(zoom_out());
    }

    void go_on() {
        waits_.push_back(zoom_in());
        waits_.push_back(pan());
    }

    void print(std::string_view name) const {
        fmt::print(
            "frame_{0}_ns {1:.0f}\nopen_{0}_ns {2:.0f}\nmedian_wait_{0}_ns {3:.0f}\nlongest_wait_{0}_ns {4:.0f}\n",
            name, cost(), opening_, median(waits_), std::ranges::max(waits_));
        fmt::print("waits_{}_ns {:.0f}\n", name, fmt::join(waits_, " "));
    }

private:
    double opening_ = 0;
    std::vector<double> waits_;
};

void measure_files(const std::filesystem::path& folder, const std::filesystem::path& pictures) {
    use_cores(std::thread::hardware_concurrency());
    Gpu gpu;
    FileSubject small(gpu, folder / "1m.visor");
    // The driver has then taken the memory that it needs.
    small.measure_frame("");
    const double own_before = resident_bytes("RssAnon");
    const double mapped_before = resident_bytes("RssFile") + resident_bytes("RssShmem");
    FileSubject large(gpu, folder / "100m.visor");
    double own = 0;
    for (int step = 0; step < zoom_steps; ++step) {
        for (int frame = 1; frame <= frames_per_step; ++frame) {
            const bool saves = !pictures.empty() && frame == frames_per_step;
            small.measure_frame("");
            large.measure_frame(saves ? pictures / fmt::format("file-{:02}.png", step) : std::filesystem::path());
        }
        large.go_on();
        // From here on the two show as much time.
        if (step >= 4) small.go_on();
        own = std::max(own, resident_bytes("RssAnon") - own_before);
    }
    small.print("1m");
    large.print("100m");
    fmt::print("own_bytes {:.0f}\nmapped_bytes {:.0f}\nfile_bytes {}\n", own,
               resident_bytes("RssFile") + resident_bytes("RssShmem") - mapped_before,
               file_size(folder / "100m.visor"));
}

}  // namespace
}  // namespace visor::test

int main(int count, char** arguments) {
    setenv("VISOR_TEST_NO_VALIDATION", "1", 1);
    const auto argument = [&](int index) { return std::string(index < count ? arguments[index] : ""); };
    try {
        if (argument(1) == "write") {
            visor::test::write_files(argument(2));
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
