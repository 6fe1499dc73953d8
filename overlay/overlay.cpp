#include "overlay/overlay.hpp"

// The views are not written yet: this only lets the library link.
namespace visor {

struct Overlay::State {};

Overlay::Overlay(std::shared_ptr<SnapshotSource>) {}
Overlay::~Overlay() = default;
void Overlay::set_mode(VisorOverlayMode) {}
VisorOverlayMode Overlay::mode() const {
    return VISOR_OVERLAY_HIDDEN;
}
void Overlay::set_inspecting(bool) {}
bool Overlay::inspecting() const {
    return false;
}
void Overlay::move_mouse(float, float) {}
void Overlay::press_mouse(ImGuiMouseButton, bool) {}
void Overlay::turn_wheel(float, float) {}
void Overlay::press_key(ImGuiKey, bool) {}
void Overlay::type_text(std::string_view) {}
void Overlay::release_input() {}
bool Overlay::wants_text() const {
    return false;
}
void Overlay::set_hotkey_names(HotkeyNames) {}
void Overlay::set_draws_cursor(bool) {}
void Overlay::show_notice(std::string_view, bool) {}
void Overlay::add_render_cost(Time) {}
ImDrawData* Overlay::build(const Display&, OsTime) {
    return nullptr;
}
OverlayRequests Overlay::take_requests() {
    return {};
}
void Overlay::forget_textures() {}
bool Overlay::wait_for_queries() {
    return false;
}

}  // namespace visor
