#include "plugin/vulkan_layer/wayland/window_input.hpp"

#include <linux/input-event-codes.h>

#include <span>

#include "client/log.hpp"
#include "plugin/overlay/input.hpp"
#include "plugin/vulkan_layer/wayland/relative_pointer.hpp"

namespace visor::layer::wayland {
namespace {

// The first in which a keyboard and a pointer can be released. Later ones only have more events.
constexpr std::uint32_t seat_version = 3;
// Of one step of a wheel, in most compositors.
constexpr double wheel_step = 15;

}  // namespace

struct WindowInput::Listeners {
    template <typename Handle>
    static void on(void* data, Handle handle) {
        guarded([&] { handle(*static_cast<WindowInput*>(data)); });
    }

    static void global(void* data, wl_registry* /*registry*/, std::uint32_t name, const char* interface,
                       std::uint32_t version) {
        on(data, [&](WindowInput& self) { self.add_global(name, interface, version); });
    }
    static void capabilities(void* data, wl_seat* /*seat*/, std::uint32_t devices) {
        on(data, [&](WindowInput& self) { self.set_devices(devices); });
    }

    static void keymap(void* data, wl_keyboard* /*keyboard*/, std::uint32_t /*format*/, int file, std::uint32_t size) {
        on(data, [&](WindowInput& self) { self.keymap_.load(file, size); });
    }
    static void focus(void* data, wl_keyboard* /*keyboard*/, std::uint32_t /*serial*/, wl_surface* /*surface*/,
                      wl_array* keys) {
        on(data, [&](WindowInput& self) { self.enter_keyboard(*keys); });
    }
    static void blur(void* /*data*/, wl_keyboard* /*keyboard*/, std::uint32_t /*serial*/, wl_surface* /*surface*/) {
        feed_focus_lost(Host::layer);
    }
    static void key(void* data, wl_keyboard* /*keyboard*/, std::uint32_t /*serial*/, std::uint32_t /*time*/,
                    std::uint32_t code, std::uint32_t state) {
        on(data, [&](WindowInput& self) { self.press_key(code, state != WL_KEYBOARD_KEY_STATE_RELEASED); });
    }
    static void modifiers(void* data, wl_keyboard* /*keyboard*/, std::uint32_t /*serial*/, std::uint32_t depressed,
                          std::uint32_t latched, std::uint32_t locked, std::uint32_t layout) {
        static_cast<WindowInput*>(data)->keymap_.modifiers = {depressed, latched, locked, layout};
    }

    static void enter(void* data, wl_pointer* /*pointer*/, std::uint32_t serial, wl_surface* surface, wl_fixed_t x,
                      wl_fixed_t y) {
        on(data, [&](WindowInput& self) {
            self.enter_pointer(serial, surface);
            self.move_pointer(x, y);
        });
    }
    static void leave(void* data, wl_pointer* /*pointer*/, std::uint32_t serial, wl_surface* /*surface*/) {
        on(data, [&](WindowInput& self) { self.enter_pointer(serial, nullptr); });
    }
    static void motion(void* data, wl_pointer* /*pointer*/, std::uint32_t /*time*/, wl_fixed_t x, wl_fixed_t y) {
        on(data, [&](WindowInput& self) { self.move_pointer(x, y); });
    }
    static void button(void* data, wl_pointer* /*pointer*/, std::uint32_t /*serial*/, std::uint32_t /*time*/,
                       std::uint32_t code, std::uint32_t state) {
        on(data, [&](WindowInput& self) { self.press_button(code, state == WL_POINTER_BUTTON_STATE_PRESSED); });
    }
    static void axis(void* data, wl_pointer* /*pointer*/, std::uint32_t /*time*/, std::uint32_t which, wl_fixed_t by) {
        if (static_cast<WindowInput*>(data)->under_ == Under::other) return;
        const auto steps = static_cast<float>(wl_fixed_to_double(by) / wheel_step);
        const bool is_vertical = which == WL_POINTER_AXIS_VERTICAL_SCROLL;
        feed_mouse_wheel(Host::layer, is_vertical ? 0 : steps, is_vertical ? -steps : 0);
    }

    static void relative_motion(void* data, void* /*pointer*/, std::uint32_t /*time_high*/, std::uint32_t /*time_low*/,
                                wl_fixed_t dx, wl_fixed_t dy, wl_fixed_t /*raw_dx*/, wl_fixed_t /*raw_dy*/) {
        auto& [x, y] = static_cast<WindowInput*>(data)->motion_;
        x += wl_fixed_to_double(dx);
        y += wl_fixed_to_double(dy);
    }

    static constexpr relative_pointer::Listener relative{relative_motion};
    static constexpr wl_registry_listener registry{global, ignore};
    static constexpr wl_seat_listener seat{capabilities, ignore};
    static constexpr wl_keyboard_listener keyboard{keymap, focus, blur, key, modifiers};
    static constexpr wl_pointer_listener pointer{enter, leave, motion, button, axis};
};

WindowInput::WindowInput(wl_display* display, wl_surface* surface)
    : display_(display),
      surface_(surface),
      queue_(client().display_create_queue(display), client().event_queue_destroy) {
    if (!queue_) throw std::bad_alloc();
    registry_ = registry_of(display, queue_.get());
    registry_.listen(&Listeners::registry, this);
}

WindowInput::~WindowInput() {
    feed_focus_lost(Host::layer);
}

void WindowInput::update(std::uint32_t width, std::uint32_t height) {
    size_.set_pixels(width, height);
    client().display_dispatch_queue_pending(display_, queue_.get());
    follow_locked_pointer();
    if (pointer_ && relative_manager_ && !relative_pointer_) {
        relative_pointer_ = relative_manager_.make(
            relative_pointer::get, {&relative_pointer::interface, relative_pointer::destroy}, pointer_.get());
        relative_pointer_.listen(&Listeners::relative, this);
    }
    if (!visor_overlay_inspecting()) {
        // The game must not get a release whose press it never saw.
        if (buttons_down_ == 0) shield_.reset();
    } else if (globals_.compositor && globals_.subcompositor && globals_.shm) {
        if (!shield_) {
            size_.set_output_scale(greatest_output_scale());
            shield_.emplace(globals_, surface_);
            feed_pointer();
        }
        shield_->resize(size_.width(), size_.height());
    }
    client().display_flush(display_);
}

void WindowInput::add_global(std::uint32_t name, std::string_view interface, std::uint32_t version) {
    const Client& wl = client();
    const auto bind_once = [&](Proxy& proxy, Proxy::Kind kind) {
        const bool is_it = !proxy && interface == kind.interface->name && version >= kind.version;
        if (is_it) proxy = registry_.bind(name, kind);
        return is_it;
    };
    bind_once(globals_.compositor, {wl.compositor_interface});
    bind_once(globals_.subcompositor, {wl.subcompositor_interface, WL_SUBCOMPOSITOR_DESTROY});
    bind_once(relative_manager_, {&relative_pointer::manager_interface, relative_pointer::destroy});
    bind_once(globals_.shm, {wl.shm_interface});
    if (bind_once(seat_, {wl.seat_interface, std::nullopt, seat_version})) seat_.listen(&Listeners::seat, this);
}

void WindowInput::set_devices(std::uint32_t capabilities) {
    const Client& wl = client();
    if ((capabilities & WL_SEAT_CAPABILITY_KEYBOARD) == 0) {
        keyboard_ = {};
    } else if (!keyboard_) {
        keyboard_ = seat_.make(WL_SEAT_GET_KEYBOARD, {wl.keyboard_interface, WL_KEYBOARD_RELEASE, seat_version});
        keyboard_.listen(&Listeners::keyboard, this);
    }
    if ((capabilities & WL_SEAT_CAPABILITY_POINTER) == 0) {
        relative_pointer_ = {};
        pointer_ = {};
        enter_pointer(0, nullptr);
    } else if (!pointer_) {
        pointer_ = seat_.make(WL_SEAT_GET_POINTER, {wl.pointer_interface, WL_POINTER_RELEASE, seat_version});
        pointer_.listen(&Listeners::pointer, this);
    }
}

// Keys that were pressed in another window count as modifiers, and not as hotkeys.
void WindowInput::enter_keyboard(const wl_array& keys) {
    keys_ = {};
    for (const std::uint32_t code : std::span(static_cast<const std::uint32_t*>(keys.data), keys.size / 4)) {
        keys_.set(code, true);
    }
}

void WindowInput::press_key(std::uint32_t code, bool down) {
    keys_.set(code, down);
    feed_key(Host::layer, key_of(code), down, keys_.modifiers());
    const bool types = down && (keys_.modifiers() & (VISOR_MODIFIER_CTRL | VISOR_MODIFIER_SUPER)) == 0;
    if (types && visor_overlay_inspecting()) feed_text(Host::layer, keymap_.text_of(code));
}

void WindowInput::enter_pointer(std::uint32_t serial, const wl_surface* surface) {
    under_ = surface == surface_ ? Under::game : shield_ && shield_->is(surface) ? Under::shield : Under::other;
    buttons_down_ = 0;
    // The overlay draws its own.
    if (under_ == Under::shield) pointer_.send(WL_POINTER_SET_CURSOR, serial, nullptr, 0, 0);
}

void WindowInput::move_pointer(wl_fixed_t x, wl_fixed_t y) {
    if (under_ == Under::other) return;
    position_ = {wl_fixed_to_double(x), wl_fixed_to_double(y)};
    has_new_position_ = true;
    // A drag goes on beyond the surface.
    if (under_ == Under::game && buttons_down_ == 0) size_.note(position_->first, position_->second);
    if (shield_) feed_pointer();
}

// Only the game can end its lock, so the overlay's cursor moves by itself.
void WindowInput::follow_locked_pointer() {
    const auto [dx, dy] = std::exchange(motion_, {});
    if (std::exchange(has_new_position_, false) || !shield_ || under_ != Under::game || !position_) return;
    position_ = {std::clamp<double>(position_->first + dx, 0, size_.width() - 1),
                 std::clamp<double>(position_->second + dy, 0, size_.height() - 1)};
    if (dx != 0 || dy != 0) feed_pointer();
}

void WindowInput::feed_pointer() const {
    if (!position_) return;
    feed_mouse_move(Host::layer, static_cast<float>(position_->first), static_cast<float>(position_->second),
                    static_cast<float>(size_.width()), static_cast<float>(size_.height()));
}

void WindowInput::press_button(std::uint32_t code, bool down) {
    buttons_down_ = std::max(0, buttons_down_ + (down ? 1 : -1));
    if (under_ == Under::other) return;
    follow_locked_pointer();
    if (code == BTN_LEFT) feed_mouse_button(Host::layer, VISOR_MOUSE_LEFT, down);
    if (code == BTN_MIDDLE) feed_mouse_button(Host::layer, VISOR_MOUSE_MIDDLE, down);
    if (code == BTN_RIGHT) feed_mouse_button(Host::layer, VISOR_MOUSE_RIGHT, down);
}

}  // namespace visor::layer::wayland
