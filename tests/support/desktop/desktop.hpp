// A private X server with no window manager, and a user at its keyboard and mouse.
// Every call returns once the server has acted on it, and throws if it cannot be done.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/desktop/picture.hpp"
#include "tests/support/desktop/validation.hpp"
#include "tests/support/process.hpp"

struct xcb_connection_t;

namespace visor {

enum class WindowId : std::uint32_t {};

enum class MouseButton { left = 1, middle, right, wheel_up, wheel_down };

class Desktop {
public:
    explicit Desktop(int width = 1280, int height = 720);
    ~Desktop();
    Desktop(const Desktop&) = delete;
    Desktop& operator=(const Desktop&) = delete;

    // For a Process: this display, lavapipe and validation, then `more`, which may replace any of them.
    std::vector<std::string> variables(const std::vector<std::string>& more = {}) const;

    // Waits until `program` shows a window that no earlier call returned, and gives it the focus.
    // If the program ends first, the exception holds its output.
    WindowId wait_for_window(const Process& program);
    // For one whose program has ended, since the server gives its id to the next.
    void forget(WindowId window) { std::erase(known_windows_, window); }
    // A small window of another program, in the bottom right corner, to take the focus away.
    WindowId open_other_window();
    void focus(WindowId window);
    WindowId focused() const;
    Area area_of(WindowId window) const;
    // Empty if the window is gone.
    std::string title_of(WindowId window) const;
    void place(WindowId window, Area area);
    void set_visible(WindowId window, bool visible);

    // Keys have xdotool's names: "F7", "w", or a chord such as "shift+F7".
    void press(const std::string& chord, int held_ms = 20);
    void key_down(const std::string& key);
    void key_up(const std::string& key);
    void type(const std::string& text);

    // In the screen's coordinates.
    void move_mouse(int x, int y);
    void click(MouseButton button = MouseButton::left);
    void button_down(MouseButton button = MouseButton::left);
    void button_up(MouseButton button = MouseButton::left);
    // As a file manager does it. The path must need no escapes in a URI.
    void drop_file(WindowId window, const std::string& path);

    // Of the whole screen, without the cursor.
    Picture screenshot() const;
    // Takes screenshots until one is `wanted`, and returns false if none was. last_picture() is then
    // the one that was wanted, or the last that was not.
    bool wait_for_picture(const std::function<bool(const Picture&)>& wanted,
                          std::chrono::seconds limit = std::chrono::seconds(60));
    const Picture& last_picture() const { return last_picture_; }

private:
    void xdotool(std::vector<std::string> arguments) const;

    int width_;
    int height_;
    Process server_;
    std::string display_;
    std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection_;
    std::uint32_t root_;
    std::vector<WindowId> known_windows_;
    Picture last_picture_;
};

}  // namespace visor
