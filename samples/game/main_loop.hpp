// The program around the game, for any window and renderer.
#pragma once

#include <chrono>
#include <cstdio>
#include <thread>
#include <utility>

#include <visor/visor.hpp>

#include "samples/game/game.hpp"
#include "samples/game/options.hpp"

namespace sample {

class Stopwatch {
public:
    float lap_seconds() {
        const auto before = std::exchange(last_, std::chrono::steady_clock::now());
        return std::chrono::duration<float>(last_ - before).count();
    }

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

// On a thread of Visor's. A playtest build would upload the file here.
inline void capture_saved(const char* path, VisorSaveReason reason, void*) {
    std::printf("Ready to upload%s: %s\n", reason == VISOR_SAVED_ON_REQUEST ? "" : ", saved by itself", path);
    std::fflush(stdout);
}

template <typename Window, typename Renderer>
void play(const Options& options) {
    Window window(options.width, options.height);
    Renderer renderer(window.handle(), options.vsync);
    Game game(Milliseconds(options.hitch_length_ms));
    if (options.paused) game.toggle_pause();
    Stopwatch stopwatch;
    const auto draw = [&](std::uint64_t frame) {
        if (window.minimised()) return std::this_thread::sleep_for(Milliseconds(15));  // no vsync paces the loop
        const auto [width, height] = window.size_in_pixels();
        renderer.draw(game.draw(), frame, {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)});
    };
    // An unattended run steps evenly, so that it does the same work every time.
    const auto step = [&] { return options.frames ? 1.0f / 60 : stopwatch.lap_seconds(); };

    for (std::uint64_t frame = 0; frame != options.frames && window.read_input(game); ++frame) {
        if (const auto hitch = options.hitch_in(frame)) game.request(*hitch);
        game.update(step());
        draw(frame);
        window.show_statistics();
        VISOR_FRAME();
    }
}

template <typename Window, typename Renderer>
int run(int argc, char** argv, [[maybe_unused]] const char* api) try {
    VISOR_THREAD_NAME("Main");
    VISOR_TAG("renderer", api);
    VISOR_ON_SAVED(sample::capture_saved, nullptr);
    play<Window, Renderer>(parse_options(argc, argv));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "visor-sample: %s\n", error.what());
    return 1;
}

}  // namespace sample
