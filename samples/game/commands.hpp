// The single keys that the player can press, and the title that tells of them, for any window.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "samples/game/game.hpp"

namespace sample {

class Commands {
public:
    static constexpr const char* title = "Visor sample   |   WASD: fly   Mouse: shoot   1-4: hitches   F7: profiler";

    // A capital letter or a digit.
    void press(char key, Game& game);
    void set_minimised(bool minimised);
    // With statistics, twice a second.
    std::optional<std::string> new_title();

    bool has_quit = false;

private:
    void update_recording() const;

    bool wants_recording_ = true;
    bool minimised_ = false;
    std::chrono::steady_clock::time_point title_due_;
};

}  // namespace sample
