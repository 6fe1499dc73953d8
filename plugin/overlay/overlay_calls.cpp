// The functions of <visor/overlay.h>.
#include <fmt/core.h>

#include <stdexcept>

#include "client/log.hpp"
#include "plugin/overlay/input.hpp"
#include "plugin/overlay/process_overlay.hpp"

using namespace visor;

namespace {

// While nothing is being recorded, `use` is not called and the result is false or hidden.
template <typename Use>
auto use_controls(Use use) noexcept {
    return guarded([&] {
        const LockedControls controls;
        return controls ? use(controls) : decltype(use(controls))();
    });
}

}  // namespace

VisorOverlayMode visor_overlay_mode() {
    return use_controls([](const LockedControls& controls) { return controls->mode(); });
}

void visor_overlay_set_mode(VisorOverlayMode mode) {
    use_controls([&](const LockedControls& controls) {
        const auto number = static_cast<unsigned>(mode);
        if (number > VISOR_OVERLAY_TIMELINE) {
            throw std::invalid_argument(fmt::format("visor_overlay_set_mode: {} is not a mode", number));
        }
        controls->set_mode(mode);
    });
}

void visor_overlay_cycle() {
    use_controls([](const LockedControls& controls) { controls->cycle(); });
}

bool visor_overlay_inspecting() {
    return use_controls([](const LockedControls& controls) { return controls->inspecting(); });
}

void visor_overlay_set_inspecting(bool inspecting) {
    use_controls([&](const LockedControls& controls) { controls->set_inspecting(inspecting); });
}

bool visor_overlay_wants_cursor() {
    return visor_overlay_inspecting();
}

bool visor_overlay_wants_text() {
    return use_controls([](const LockedControls& controls) { return controls->wants_text(); });
}

void visor_overlay_set_scale(float scale) {
    if (scale == 0 || (scale >= 0.5F && scale <= 4)) {
        set_overlay_scale(scale);
    } else {
        guarded([&] { log_line(fmt::format("visor_overlay_set_scale: {} is neither 0 nor from 0.5 to 4", scale)); });
    }
}

bool visor_input_key(uint32_t key, bool down, uint32_t modifiers) {
    return feed_key(Host::game, key, down, modifiers);
}

bool visor_input_text(const char* text) {
    return feed_text(Host::game, text ? text : "");
}

bool visor_input_mouse_move(float x, float y, float width, float height) {
    return feed_mouse_move(Host::game, x, y, width, height);
}

bool visor_input_mouse_button(uint32_t button, bool down) {
    return feed_mouse_button(Host::game, button, down);
}

bool visor_input_mouse_wheel(float right, float up) {
    return feed_mouse_wheel(Host::game, right, up);
}

bool visor_input_gamepad_button(uint32_t gamepad, uint32_t button, bool down) {
    return feed_gamepad_button(Host::game, gamepad, button, down);
}

void visor_input_focus_lost() {
    feed_focus_lost(Host::game);
}
