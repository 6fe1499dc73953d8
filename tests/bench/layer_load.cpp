// The loads of the layer's benchmark. They know nothing of Visor, and print "name value" lines.
//
//   layer_load draws      the CPU time that the layer adds to a command
//   layer_load paced      that which Visor and MangoHud add to a frame at 60 fps
//   layer_load uncapped   the time of a frame
//
// The first two are started with visor run.

#include <x86intrin.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <thread>

#include "tests/plugin/vulkan_layer/game/screen.hpp"
#include "tests/plugin/vulkan_layer/game/window.hpp"
#include "tests/plugin/vulkan_layer/scenes/stage.hpp"

namespace {

double own_thread_ns() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

// The driver's threads stand for the GPU, and MangoHud's have no name.
double visor_threads_ns() {
    double sum = 0;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
        std::string name;
        double ns = 0;
        std::ifstream(task.path() / "comm") >> name;
        std::ifstream(task.path() / "schedstat") >> ns;
        if (name.starts_with("visor")) sum += ns;
    }
    return sum;
}

template <typename Step>
double ns_for_each(int count, Step step) {
    const double start = own_thread_ns();
    for (int index = 0; index < count; ++index) {
        step();
    }
    return (own_thread_ns() - start) / count;
}

double middle_of(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

// Two devices take turns, one of them without the layer.
void measure_draws() {
    const scenes::Stage layered;
    setenv("VISOR_DISABLE_LAYER", "1", 1);
    const scenes::Stage bare;
    const auto record = [](const scenes::Stage& stage, double& draw_ns, double& label_ns) {
        const auto draw = reinterpret_cast<PFN_vkCmdDraw>(vkGetDeviceProcAddr(stage.gpu.device, "vkCmdDraw"));
        const VkCommandBuffer recorded = stage.primary([&](VkCommandBuffer commands) {
            stage.begin_pass(commands);
            stage.draw(commands, stage.classic, 0);
            draw_ns = ns_for_each(10'000, [&] { draw(commands, 0, 1, 0, 0); });
            label_ns = ns_for_each(200, [&] {
                scenes::begin_label(commands, "Label");
                vkCmdEndDebugUtilsLabelEXT(commands);
            });
            vkCmdEndRenderPass(commands);
        });
        vkFreeCommandBuffers(stage.gpu.device, stage.gpu.command_pool, 1, &recorded);
    };
    std::vector<double> floors;
    std::vector<double> draws;
    std::vector<double> labels;
    for (int round = 0; round < 300; ++round) {
        double draw_ns[2]{};
        double label_ns[2]{};
        for (const int side : {round % 2, 1 - round % 2}) {
            record(side == 0 ? bare : layered, draw_ns[side], label_ns[side]);
        }
        draws.push_back(draw_ns[1] - draw_ns[0]);
        labels.push_back(label_ns[1] - label_ns[0]);
        floors.push_back(ns_for_each(10'000, [] { return __rdtsc() + __rdtsc(); }));
    }
    std::printf("floor_ns %.2f\ndraw_ns %.2f\nlabel_ns %.1f\n", middle_of(floors), middle_of(draws), middle_of(labels));
}

using Clock = std::chrono::steady_clock;

struct Player {
    const game::Device device{game::surface_extension("xcb"), false};
    game::Screen screen{device, game::open_window(device.instance, "xcb"), {}};
    std::vector<double> frame_ns;

    // Without the slowest fiftieth, which are the machine's doing.
    double mean_ns() {
        std::ranges::sort(frame_ns);
        frame_ns.resize(frame_ns.size() - frame_ns.size() / 50);
        return std::reduce(frame_ns.begin(), frame_ns.end()) / static_cast<double>(frame_ns.size());
    }
};

// Three windows, each with an instance of its own, take turns. So the machine's noise is the same for all.
void measure_paced() {
    Player with_visor;
    setenv("VISOR_DISABLE_LAYER", "1", 1);
    Player bare;
    setenv("MANGOHUD", "1", 1);
    Player with_mangohud;
    std::string mapped;
    std::getline(std::ifstream("/proc/self/maps"), mapped, '\0');
    if (mapped.find("libMangoHud") == std::string::npos) {
        throw std::runtime_error("MangoHud is not installed");
    }

    constexpr int warm_up = 120;
    constexpr int frames = 480;
    double threads_before = 0;
    Clock::time_point due = Clock::now();
    std::array players{&with_visor, &bare, &with_mangohud};
    for (int frame = -warm_up; frame < frames; ++frame) {
        if (frame == 0) threads_before = visor_threads_ns();
        std::ranges::next_permutation(players);
        for (Player* const player : players) {
            std::this_thread::sleep_until(
                due = std::max(Clock::now(), due + std::chrono::nanoseconds(1'000'000'000 / 180)));
            const double ns = ns_for_each(1, [&] { player->screen.draw(); });
            if (frame >= 0) player->frame_ns.push_back(ns);
        }
    }
    const double threads_ns = (visor_threads_ns() - threads_before) / frames;
    const double bare_ns = bare.mean_ns();
    std::printf("visor_ns %.0f\nvisor_threads_ns %.0f\nmangohud_ns %.0f\n", with_visor.mean_ns() - bare_ns, threads_ns,
                with_mangohud.mean_ns() - bare_ns);
}

void measure_uncapped() {
    Player player;
    const auto frames_in = [&](Clock::duration length) {
        int frames = 0;
        for (const Clock::time_point end = Clock::now() + length; Clock::now() < end; ++frames) {
            player.screen.draw();
        }
        return frames;
    };
    frames_in(std::chrono::seconds(1));
    std::printf("frame_ns %.0f\n", 2e9 / frames_in(std::chrono::seconds(2)));
}

}  // namespace

int main(int count, char** arguments) {
    try {
        const std::string load = count > 1 ? arguments[1] : "";
        load == "paced" ? measure_paced() : load == "uncapped" ? measure_uncapped() : measure_draws();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
