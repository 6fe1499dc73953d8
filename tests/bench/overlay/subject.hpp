// An overlay under measurement, at 1920x1080. Each frame is also drawn, so caches are as cold as in a game.
#pragma once

#include <algorithm>
#include <ctime>
#include <map>

#include "client/clock.hpp"
#include "client/platform.hpp"
#include "overlay/overlay.hpp"
#include "overlay/renderers/vulkan_renderer.hpp"
#include "overlay/views/live_status.hpp"
#include "tests/overlay/renderers/offscreen_swapchain.hpp"

namespace visor::test {

constexpr Display display{1920, 1080};
// From all of the larger history, 160 s, down to 40 µs. Four steps are a factor of 100.
constexpr int zoom_steps = 14;
constexpr float notches_per_step = 3.25F;

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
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

// From an input until the view has all that it asked for, in nanoseconds.
struct Wait {
    double wall = 0;
    double cpu = 0;  // of all threads
};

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
        inspect();
        zoom_out();
    }

    Wait inspect() {
        overlay_.set_inspecting(true);
        return settle();
    }
    Wait zoom_out() {
        overlay_.press_key(ImGuiKey_Home, true);
        overlay_.press_key(ImGuiKey_Home, false);
        overlay_.move_mouse(mouse.x, mouse.y);
        return settle();
    }
    Wait zoom_in() {
        overlay_.turn_wheel(0, notches_per_step);
        ++zoom_;
        return settle();
    }
    // By a third of the view.
    Wait pan() {
        overlay_.turn_wheel(10, 0);
        return settle();
    }
    // From all of the history straight to the closest zoom, at `x` pixels.
    void dive_at(float x) {
        zoom_out();
        overlay_.move_mouse(x, mouse.y);
        settle();
        overlay_.turn_wheel(0, notches_per_step * (zoom_steps - 1));
        settle();
    }

    // Returns its cost. While inspecting, it pans to and fro, with a tooltip up.
    double measure_frame(const std::filesystem::path& picture) {
        overlay_.turn_wheel(++frames_ % 2 == 0 ? 1 : -1, 0);
        // Far enough apart that the live views are built anew each time and never just repeated.
        now_ +=
            3 * millisecond +
            (overlay_.mode() == VISOR_OVERLAY_HUD && !overlay_.inspecting() ? hud_interval : live_timeline_interval);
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
        return costs_[zoom_].back();
    }

    // Of building the same frame once more, when all that it needs is in the caches.
    double measure_warm_build() {
        settle();
        const std::int64_t start = thread_cpu_ns();
        overlay_.build(display, OsTime{now_});
        return static_cast<double>(thread_cpu_ns() - start);
    }

    // The median at the zoom where that is highest.
    double cost() const {
        double worst = 0;
        for (const auto& [zoom, costs] : costs_) {
            worst = std::max(worst, median(costs));
        }
        return worst;
    }

private:
    static constexpr ImVec2 mouse{1000, 400};

    Wait settle() {
        const OsTime start = read_os_time();
        const std::clock_t cpu_start = std::clock();
        for (int quiet = 0; quiet < 3;) {
            overlay_.build(display, OsTime{now_});
            quiet = overlay_.wait_for_queries() ? 0 : quiet + 1;
        }
        return {static_cast<double>(raw(read_os_time()) - raw(start)),
                static_cast<double>(std::clock() - cpu_start) * 1e9 / CLOCKS_PER_SEC};
    }

    Gpu& gpu_;
    Overlay overlay_;
    VulkanRenderer renderer_;
    Time now_ = 0;
    int frames_ = 0;
    int zoom_ = 0;
    std::map<int, std::vector<double>> costs_;
};

}  // namespace visor::test
