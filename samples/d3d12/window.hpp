// The window, and the player at it. Visor sees each message before the game does.
#pragma once

#include <bitset>

#include "samples/game/commands.hpp"

#include <windows.h>

namespace sample {

class Window {
public:
    Window(int width, int height);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    HWND handle() const { return window_; }
    SIZE size_in_pixels() const;
    bool minimised() const { return IsIconic(window_) != 0; }

    // Returns false once the player has quit.
    bool read_input(Game& game);
    // In the title, twice a second.
    void show_statistics();

private:
    static LRESULT CALLBACK procedure(HWND window, UINT message, WPARAM wparam, LPARAM lparam);
    void handle_message(UINT message, WPARAM wparam, LPARAM lparam);
    Controls controls() const;

    HWND window_ = nullptr;
    Commands commands_;
    std::string pressed_;  // since the last frame
    // Kept from the messages that reach the game: GetKeyState includes what Visor took.
    std::bitset<256> keys_;
    bool button_ = false;
    bool clicked_ = false;  // since the last frame, which can be longer than a click
    Vec2 pointer_;
};

}  // namespace sample
