// Turns a Wayland seat's events into the overlay's input.
//
// A compositor tells a client only of its own windows, so this shares the game's connection, with a keyboard, a pointer
// and an event queue of its own. Whoever reads the socket, the game or its driver, fills that queue.
#pragma once

#include <memory>

#include "plugin/vulkan_layer/keys.hpp"
#include "plugin/vulkan_layer/wayland/keymap.hpp"
#include "plugin/vulkan_layer/wayland/shield.hpp"
#include "plugin/vulkan_layer/wayland/surface_size.hpp"

namespace visor::layer::wayland {

// One thread at a time. Calls throw std::runtime_error.
class WindowInput {
public:
    WindowInput(wl_display* display, wl_surface* surface);
    ~WindowInput();
    WindowInput(const WindowInput&) = delete;
    WindowInput& operator=(const WindowInput&) = delete;

    // Before each present: takes the events that have come, and follows whether the overlay is being inspected.
    void update(std::uint32_t width, std::uint32_t height);

private:
    struct Listeners;
    enum class Under : std::uint8_t { other, game, shield };

    void add_global(std::uint32_t name, std::string_view interface, std::uint32_t version);
    void set_devices(std::uint32_t capabilities);
    void enter_keyboard(const wl_array& keys);
    void press_key(std::uint32_t code, bool down);
    void enter_pointer(std::uint32_t serial, const wl_surface* surface);
    void move_pointer(wl_fixed_t x, wl_fixed_t y);
    void follow_locked_pointer();
    void press_button(std::uint32_t code, bool down);
    void feed_pointer() const;

    wl_display* display_;
    wl_surface* surface_;
    std::unique_ptr<wl_event_queue, void (*)(wl_event_queue*)> queue_;
    Proxy registry_;
    Globals globals_;
    Proxy seat_;
    Proxy keyboard_;
    Proxy pointer_;
    Proxy relative_manager_;
    Proxy relative_pointer_;
    std::optional<Shield> shield_;

    Keymap keymap_;
    KeysDown keys_;
    SurfaceSize size_;
    Under under_ = Under::other;
    int buttons_down_ = 0;
    std::optional<std::pair<double, double>> position_;
    // Since the last button or frame. Motion that came with no position is that of a locked pointer.
    std::pair<double, double> motion_;
    bool has_new_position_ = false;
};

}  // namespace visor::layer::wayland
