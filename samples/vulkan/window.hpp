// The window, and the player at it. Visor sees each event before the game does.
#pragma once

#include <bitset>

#include <SDL3/SDL.h>

#include "samples/game/commands.hpp"

namespace sample {

class Window {
public:
    Window(int width, int height);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    SDL_Window* handle() const { return window_; }
    SDL_Point size_in_pixels() const;
    bool minimised() const;

    // Returns false once the player has quit.
    bool read_input(Game& game);
    // In the title, twice a second.
    void show_statistics();

private:
    void handle_event(const SDL_Event& event, Game& game);
    Controls controls(const Game& game) const;

    SDL_Window* window_ = nullptr;
    Commands commands_;
    // Kept from the events that reach the game: SDL's own state includes what Visor took.
    std::bitset<SDL_SCANCODE_COUNT> keys_;
    bool button_ = false;
    bool clicked_ = false;                              // since the last frame, which can be longer than a click
    Vec2 pointer_;                                      // in the window's coordinates
    std::array<float, SDL_GAMEPAD_AXIS_COUNT> axes_{};  // from -1 to 1
};

}  // namespace sample
