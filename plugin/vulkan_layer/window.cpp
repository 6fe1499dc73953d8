#include "plugin/vulkan_layer/window.hpp"

#include <mutex>
#include <utility>

#include "client/log.hpp"
#include "plugin/overlay/input.hpp"

namespace visor::layer {
namespace {

std::mutex window_mutex;
constinit Window* heard_window = nullptr;

void hear(Window* window) noexcept {
    if (heard_window != window && heard_window != nullptr) heard_window->stop_listening();
    heard_window = window;
}

}  // namespace

void report_no_hotkeys(const std::string& cause) {
    log_line("there are no hotkeys, and recording goes on: " + cause);
}

void listen_to(Window* window, VkExtent2D extent) noexcept {
    const std::lock_guard lock(window_mutex);
    if (game_feeds_input() || (window != nullptr && window->has_failed)) return hear(nullptr);
    hear(window);
    try {
        if (window != nullptr) return window->listen(extent);
        static constinit bool reported = false;
        if (!std::exchange(reported, true)) report_no_hotkeys("the game's window is of an unknown window system");
    } catch (const std::exception& error) {
        if (window != nullptr) window->has_failed = true;
        guarded([&] { report_no_hotkeys(error.what()); });
    }
}

void stop_listening_to(Window& window) noexcept {
    const std::lock_guard lock(window_mutex);
    if (heard_window == &window) hear(nullptr);
}

void stop_listening() noexcept {
    const std::lock_guard lock(window_mutex);
    hear(nullptr);
}

}  // namespace visor::layer
