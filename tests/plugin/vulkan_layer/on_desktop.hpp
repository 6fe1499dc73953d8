// A fixture that plays one game under `visor run` on a private desktop, with validation below the layer.
#pragma once

#include <gmock/gmock.h>

#include <optional>

#include "tests/plugin/vulkan_layer/layer_run.hpp"
#include "tests/support/desktop/desktop.hpp"

namespace visor {

enum class Shown { nothing, hud, timeline };

class OnDesktop : public testing::Test {
protected:
    static constexpr Pixel game_color{0x33, 0x66, 0x99};

    // The whole run is written to a file in `folder`.
    void start(const Words& command, const Words& flags = {}, const Words& variables = {});
    // For a game that runs until it is told to end. Its window gets the focus.
    void start_and_focus(const Words& command, const Words& flags = {}, const Words& variables = {});

    // These return false if it never happens.
    bool wait_for_line(const std::string& line) const;
    bool wait_for_window(const std::function<bool(const Picture&)>& wanted);
    // Over the test game, whose picture is one colour.
    bool wait_until_shown(Shown wanted);
    // Moves the mouse there, in a window at the screen's corner, and waits for the overlay's own cursor.
    bool wait_for_cursor(int x, int y);

    // Presses F6, and returns the file's path.
    std::string save();

    // Waits for the game's end, expects it to be clean, and returns the whole run.
    // Visor must have reported just the `problems` that start so.
    SnapshotPtr finish(const Words& problems = {});
    SnapshotPtr end_game();

    ScratchFolder folder;
    Desktop desktop;
    std::optional<Process> game;
    WindowId window{};
};

}  // namespace visor
