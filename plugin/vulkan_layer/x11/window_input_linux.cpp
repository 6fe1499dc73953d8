#include "plugin/vulkan_layer/x11/window_input.hpp"

#include "plugin/overlay/input.hpp"
#include "plugin/vulkan_layer/x11/text.hpp"

namespace visor::layer::x11 {
namespace {

enum Button { left = 1, middle, right, wheel_up, wheel_down, wheel_left, wheel_right };

template <typename Event>
const Event& as(const xcb_generic_event_t& event) {
    return reinterpret_cast<const Event&>(event);
}

}  // namespace

WindowInput::WindowInput(Connection& connection) : connection_(connection) {
    connection.select_raw_keys();
}

// The keyboard changes hands only while no key is down, so that whoever saw a press sees its release.
void WindowInput::update(xcb_window_t window) {
    if (window != window_) shield_.reset();
    window_ = window;
    if (window_ == XCB_NONE || !visor_overlay_inspecting()) {
        if (!keys_.any()) shield_.reset();
        return;
    }
    const auto geometry = connection_.geometry(window_);
    if (!geometry) return;
    width_ = geometry->width;
    height_ = geometry->height;
    if (!shield_) {
        shield_.emplace(connection_, window_);
        was_grabbed_.reset();
    }
    if (!was_grabbed_) look_for_grab();
    if (!keys_.any()) shield_->take_keyboard();
}

// A button that is down is a grab too, which ends by itself.
void WindowInput::look_for_grab() {
    constexpr int buttons = XCB_BUTTON_MASK_1 | XCB_BUTTON_MASK_2 | XCB_BUTTON_MASK_3;
    const auto pointer = connection_.pointer(window_);
    if (pointer && (pointer->mask & buttons) == 0) was_grabbed_ = shield_->is_pointer_grabbed();
}

void WindowInput::handle(const xcb_generic_event_t& event) {
    if (const std::optional<RawKey> key = connection_.raw_key(event)) return handle_key(*key);
    // The rest are the shield's.
    if (const std::optional<PointerEvent> pointer = connection_.pointer_event(event)) return handle_pointer(*pointer);
    switch (event.response_type) {
        case XCB_KEY_PRESS:
            feed_text(Host::layer, text_of_press(connection_, as<xcb_key_press_event_t>(event)));
            break;
        case XCB_ENTER_NOTIFY:
            move_mouse(as<xcb_enter_notify_event_t>(event).event_x, as<xcb_enter_notify_event_t>(event).event_y);
            break;
        default:
            break;
    }
}

// Releases count whatever has the focus, so no key stays down when it leaves.
void WindowInput::handle_key(RawKey key) {
    keys_.set(key.code, key.down);
    if (key.down && !connection_.has_focus(window_)) return;
    feed_key(Host::layer, key_of(key.code), key.down, keys_.modifiers());
}

void WindowInput::handle_pointer(const PointerEvent& event) const {
    const auto& [x, y, button, down] = event;
    move_mouse(x, y);
    if (button == left) feed_mouse_button(Host::layer, VISOR_MOUSE_LEFT, down);
    if (button == middle) feed_mouse_button(Host::layer, VISOR_MOUSE_MIDDLE, down);
    if (button == right) feed_mouse_button(Host::layer, VISOR_MOUSE_RIGHT, down);
    if (!down) return;
    if (button == wheel_up || button == wheel_down) feed_mouse_wheel(Host::layer, 0, button == wheel_up ? 1 : -1);
    if (button == wheel_left || button == wheel_right) feed_mouse_wheel(Host::layer, button == wheel_right ? 1 : -1, 0);
}

void WindowInput::move_mouse(float x, float y) const {
    feed_mouse_move(Host::layer, x, y, width_, height_);
}

}  // namespace visor::layer::x11
