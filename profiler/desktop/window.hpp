// The SDL window, and the ImGui context that it feeds. ImGui's coordinates are the window's pixels.
#pragma once

#include <atomic>
#include <functional>

#include "profiler/desktop/preferences.hpp"

struct SDL_Window;

namespace visor {

// Where a file dialog leaves its result, from a thread of SDL's that may outlive the window.
struct DialogAnswer {
    std::atomic<bool> is_in = false;
    bool failed = false;  // there is no dialog on this system
    std::string path;     // empty if it was cancelled
};

class Window {
public:
    struct Events {
        bool any = false;
        bool input = false;
        bool exposed = false;  // what was on the screen is lost
        bool quit = false;
        std::optional<std::string> dropped;
    };

    // Throws std::runtime_error.
    explicit Window(const WindowShape& shape);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    SDL_Window* handle() const { return window_; }
    bool is_visible() const;
    Time refresh_interval() const;
    void note_shape(WindowShape& shape) const;
    void set_title(const std::string& title);

    // Until there is an event or a wake(), and passes input on to ImGui.
    Events wait(std::optional<Time> limit);
    // Any thread may call it, while the window lives.
    std::function<void()> waker();

    void begin_frame(float zoom);

    // The portal's answer comes by D-Bus, which does not end a wait(): keep those short meanwhile.
    std::shared_ptr<const DialogAnswer> ask_for_file(const std::string& title, bool to_save,
                                                     const std::filesystem::path& folder);

private:
    SDL_Window* window_ = nullptr;
    std::atomic<bool> is_woken_ = false;
    float scale_ = 0;
};

}  // namespace visor
