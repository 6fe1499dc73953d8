// What the overlay costs the render thread at 1920x1080: the thread's CPU time for building a frame
// and recording its commands. Each frame is also drawn, so caches are as cold as in a game.
// Prints "name value" lines, in nanoseconds. Given a folder, it also saves what it drew there.
#include <algorithm>
#include <cstdlib>
#include <map>

#include <fmt/format.h>

#include "client/clock.hpp"
#include "client/platform.hpp"
#include "overlay/overlay.hpp"
#include "overlay/renderers/vulkan_renderer.hpp"
#include "tests/bench/overlay/busy_game.hpp"
#include "tests/overlay/renderers/offscreen_swapchain.hpp"

namespace visor::test {
namespace {

constexpr Display display{1920, 1080};
// From all of the larger history, 160 s, down to 40 µs. Four steps are a factor of 100.
constexpr int zoom_steps = 14;
constexpr float notches_per_step = 3.25F;
constexpr int frames_per_step = 9;

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

double time_two_timer_reads() {
    constexpr int pairs = 20'000;
    const std::int64_t start = thread_cpu_ns();
    for (int read = 0; read < 2 * pairs; ++read) {
        read_ticks();
    }
    return static_cast<double>(thread_cpu_ns() - start) / pairs;
}

struct Gpu {
    Gpu() {
        render_device.handle = device.device;
        volkLoadDeviceTable(&render_device.table, device.device);
        vkGetPhysicalDeviceMemoryProperties(device.physical_device, &render_device.memory);
    }

    HeadlessDevice device;
    RenderDevice render_device;
    OffscreenSwapchain swapchain{device, {.extent = {display.width, display.height}, .images = 1}};
};

// One overlay under measurement.
class Subject {
public:
    Subject(Gpu& gpu, std::shared_ptr<SnapshotSource> source, VisorOverlayMode mode)
        : gpu_(gpu),
          overlay_(std::move(source)),
          renderer_(gpu.render_device, {.format = gpu.swapchain.options().format,
                                        .render_pass = gpu.swapchain.render_pass(),
                                        .frames_in_flight = 3}) {
        overlay_.set_mode(mode);
        settle();
    }

    void inspect_all_history() {
        overlay_.set_inspecting(true);
        settle();
        overlay_.press_key(ImGuiKey_Home, true);
        overlay_.press_key(ImGuiKey_Home, false);
        overlay_.move_mouse(mouse.x, mouse.y);
        settle();
    }

    void zoom_in() {
        overlay_.turn_wheel(0, notches_per_step);
        settle();
        ++zoom_;
    }

    // While inspecting, it pans to and fro, with a tooltip up.
    void measure_frame(const std::filesystem::path& picture) {
        overlay_.turn_wheel(++frames_ % 2 == 0 ? 1 : -1, 0);
        // Far enough apart that the live views are built anew each time and never just repeated.
        now_ += 33'000'000;
        const auto record = [&](VkCommandBuffer commands) {
            const std::int64_t start = thread_cpu_ns();
            const ImDrawData* data = overlay_.build(display, OsTime{now_});
            if (!data || !renderer_.draw(commands, *data)) throw std::runtime_error("the overlay drew nothing");
            costs_[zoom_].push_back(static_cast<double>(thread_cpu_ns() - start));
        };
        gpu_.swapchain.frame(record, [&](const OffscreenSwapchain::Shot& shot) {
            if (!picture.empty()) shot.picture().save(picture);
        });
        gpu_.swapchain.finish();
        overlay_.wait_for_queries();
    }

    // The median at the zoom where that is highest.
    double cost() const {
        double worst = 0;
        for (const auto& [zoom, costs] : costs_) {
            worst = std::max(worst, median(costs));
        }
        return worst;
    }

    // From input until the view has all that it asked for, by the wall clock.
    std::int64_t longest_wait() const { return longest_wait_; }

private:
    static constexpr ImVec2 mouse{1000, 400};

    void settle() {
        const OsTime start = read_os_time();
        for (int quiet = 0; quiet < 3;) {
            overlay_.build(display, OsTime{now_});
            quiet = overlay_.wait_for_queries() ? 0 : quiet + 1;
        }
        // A recording that has stopped makes freezing wait in vain for a newer snapshot.
        if (zoom_ > 0) longest_wait_ = std::max(longest_wait_, raw(read_os_time()) - raw(start));
    }

    Gpu& gpu_;
    Overlay overlay_;
    VulkanRenderer renderer_;
    Time now_ = 0;
    int frames_ = 0;
    int zoom_ = 0;
    std::map<int, std::vector<double>> costs_;
    std::int64_t longest_wait_ = 0;
};

std::shared_ptr<SnapshotSource> record(int zones) {
    std::shared_ptr<SnapshotSource> recording = record_busy_game(zones / busy_game_zones_per_frame);
    const SnapshotPtr frozen = recording->freeze();
    if (frozen->range.start != 0 || frozen->overhead.zones != static_cast<std::uint64_t>(zones)) {
        throw std::runtime_error("the history does not hold every zone");
    }
    return recording;
}

void run(const std::filesystem::path& pictures) {
    Gpu gpu;
    const auto small_history = record(1'000'000);
    const auto large_history = record(100'000'000);
    Subject hud(gpu, large_history, VISOR_OVERLAY_HUD);
    Subject live(gpu, large_history, VISOR_OVERLAY_TIMELINE);
    Subject small(gpu, small_history, VISOR_OVERLAY_HIDDEN);
    Subject large(gpu, large_history, VISOR_OVERLAY_HIDDEN);
    Subject active(gpu, record_busy_game(300, true), VISOR_OVERLAY_HIDDEN);
    active.inspect_all_history();
    small.inspect_all_history();
    large.inspect_all_history();

    std::vector<double> floors;
    for (int step = 0; step < zoom_steps; ++step) {
        for (int frame = 1; frame <= frames_per_step; ++frame) {
            const auto picture = [&](const char* name) {
                const bool saves = !pictures.empty() && frame == frames_per_step;
                return saves ? pictures / fmt::format("{}-{:02}.png", name, step) : std::filesystem::path();
            };
            floors.push_back(time_two_timer_reads());
            hud.measure_frame(step == 0 ? picture("hud") : "");
            live.measure_frame(step == 0 ? picture("live") : "");
            small.measure_frame("");
            active.measure_frame(picture("activities"));
            large.measure_frame(picture("inspect"));
        }
        large.zoom_in();
        if (step >= 3) active.zoom_in();
        if (step >= 4) small.zoom_in();
    }

    fmt::print("floor_ns {:.2f}\nhud_ns {:.0f}\n", median(floors), hud.cost());
    fmt::print("timeline_ns {:.0f}\n", std::max({live.cost(), small.cost(), large.cost(), active.cost()}));
    fmt::print("timeline_activities_ns {:.0f}\nactivities_zoom_wait_ns {}\n", active.cost(), active.longest_wait());
    fmt::print("timeline_1m_ns {:.0f}\ntimeline_100m_ns {:.0f}\n", small.cost(), large.cost());
    fmt::print("timeline_live_ns {:.0f}\nlongest_zoom_wait_ns {}\n", live.cost(), large.longest_wait());
}

}  // namespace
}  // namespace visor::test

int main(int count, char** arguments) {
    setenv("VISOR_TEST_NO_VALIDATION", "1", 1);
    try {
        visor::test::run(count > 1 ? arguments[1] : "");
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "overlay_bench: %s\n", error.what());
        return 1;
    }
}
