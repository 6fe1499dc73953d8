#include "samples/game/hitches.hpp"

#include <future>
#include <list>

namespace sample {

void autosave(Jobs& jobs, const Progress& progress, Milliseconds length) {
    VisorSpan span = 0;
    VISOR_SPAN_BEGIN(span, "Autosave", "slot 1");
    const auto started = std::make_shared<std::promise<void>>();
    const std::future<void> start = started->get_future();
    jobs.add_background("Save game", [&progress, length, span, started] {
        progress.read([&]([[maybe_unused]] int best_score) {
            VISOR_ZONE_AS(zone, "Write to disk");
            VISOR_ZONE_VALUE(zone, best_score);
            started->set_value();
            std::this_thread::sleep_for(length);
        });
        VISOR_SPAN_END(span);
    });
    // So that what is saved is this frame's progress.
    VISOR_WAIT("Wait for save to start");
    start.wait();
}

void plan_routes(Jobs& jobs, Milliseconds length) {
    jobs.add_background("Compress replay", [length] { std::this_thread::sleep_for(2 * length); });
    jobs.add("Plan routes", [length] { std::this_thread::sleep_for(length); });
    jobs.wait();
}

void write_telemetry(std::span<const Drone> drones, Milliseconds length) {
    VISOR_ZONE("Write telemetry");
    const auto deadline = std::chrono::steady_clock::now() + length;
    std::list<std::string> lines;
    std::string text;
    while (!drones.empty() && std::chrono::steady_clock::now() < deadline) {
        const Vec2 position = drones[lines.size() % drones.size()].position;
        lines.push_back("drone at " + std::to_string(position.x) + ", " + std::to_string(position.y) + '\n');
        text = text + lines.back();  // NOLINT(performance-inefficient-string-concatenation): the mistake on show
    }
}

// GPUs differ a thousandfold, so this goes by what a frame has been taking.
std::uint32_t reflection_count(Milliseconds length) {
    VisorFrameStats stats{};
    const double frame_ms = VISOR_FRAME_STATS(&stats) && stats.gpu_ms > 0 ? stats.gpu_ms : 10;
    return static_cast<std::uint32_t>(std::clamp(static_cast<double>(length.count()) / frame_ms, 10.0, 5000.0));
}

}  // namespace sample
