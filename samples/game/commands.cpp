#include "samples/game/commands.hpp"

#include <cstdio>

#include <visor/visor.hpp>

namespace sample {

void Commands::press(char key, Game& game) {
    if (key == 'Q') has_quit = true;
    if (key == 'H') game.enter_next_sector();
    if (key == 'P') game.toggle_pause();
    if (key == 'C') game.toggle_detail_zones();
    if (key >= '1' && key <= '4') game.request(static_cast<Hitch>(key - '1'));
    if (key == 'M') VISOR_HITCH();
    if (key == 'R') {
        wants_recording_ = !wants_recording_;
        update_recording();
    }
}

void Commands::set_minimised(bool minimised) {
    minimised_ = minimised;
    update_recording();
}

// The frames of a minimised game say nothing about it.
void Commands::update_recording() const {
    wants_recording_ && !minimised_ ? VISOR_RESUME() : VISOR_PAUSE();
}

std::optional<std::string> Commands::new_title() {
    const auto now = std::chrono::steady_clock::now();
    if (now < title_due_) return std::nullopt;
    title_due_ = now + Milliseconds(500);
    VisorFrameStats frames{};
    VisorZoneStats swarm{};
    if (!VISOR_FRAME_STATS(&frames) || !VISOR_ZONE_STATS("Swarm", &swarm)) return std::nullopt;
    std::array<char, 200> text;
    std::snprintf(text.data(), text.size(), "%s   |   %.1f ms a frame, swarm %.2f ms", title, frames.mean_ms,
                  swarm.ms_per_frame);
    return text.data();
}

}  // namespace sample
