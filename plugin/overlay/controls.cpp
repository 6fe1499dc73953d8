#include "plugin/overlay/controls.hpp"

#include <cmath>
#include <utility>

namespace visor {
namespace {

constexpr std::uint32_t command_modifiers = VISOR_MODIFIER_CTRL | VISOR_MODIFIER_ALT | VISOR_MODIFIER_SUPER;
constexpr std::uint32_t known_modifiers = command_modifiers | VISOR_MODIFIER_SHIFT;

static_assert(int{VISOR_MOUSE_RIGHT} == ImGuiMouseButton_Right && int{VISOR_MOUSE_MIDDLE} == ImGuiMouseButton_Middle);

}  // namespace

void Controls::set_mode(VisorOverlayMode mode) {
    mode_ = mode;
    set_inspecting(false);
}

void Controls::cycle() {
    if (inspecting_) {
        set_inspecting(false);
    } else if (mode_ == VISOR_OVERLAY_TIMELINE) {
        mode_ = VISOR_OVERLAY_HIDDEN;
    } else {
        mode_ = mode_ == VISOR_OVERLAY_HIDDEN ? VISOR_OVERLAY_HUD : VISOR_OVERLAY_TIMELINE;
    }
}

void Controls::set_inspecting(bool inspecting) {
    if (inspecting_ == (inspecting && drawable_)) return;
    inspecting_ = !inspecting_;
    text_field_active_ = false;
    events_.clear();
    // The UI missed any release that came after the last inspection.
    send(ui_event::ReleaseAll{});
    if (mouse_) send(*mouse_);
}

void Controls::set_drawable(bool drawable) {
    drawable_ = drawable;
    if (!drawable) set_inspecting(false);
}

bool Controls::key(std::uint32_t key, bool down, std::uint32_t modifiers) {
    if (key == 0 || key >= key_count) return false;
    const bool repeat = down && keys_down_[key];
    keys_down_[key] = down;
    if (repeat) return keys_taken_[key];

    bool taken = keys_taken_[key];
    if (down) {
        gamepad_in_use_ = false;
        const bool is_typed = wants_text() && is_character_key(key) && (modifiers & command_modifiers) == 0;
        const bool is_hotkey = !is_typed && run_hotkey({key, modifiers & known_modifiers}, hotkeys_);
        typing_hotkey_ = is_hotkey ? key : 0;
        taken = is_hotkey || inspecting_;
    }
    keys_taken_[key] = down && taken;
    if (key == typing_hotkey_) {
        if (!down) typing_hotkey_ = 0;
    } else if (taken && imgui_key(key) != ImGuiKey_None) {
        send(ui_event::Key{imgui_key(key), down});
    }
    return taken;
}

bool Controls::run_hotkey(Chord chord, const Hotkeys& bound) {
    if (chord == bound.cycle) {
        cycle();
    } else if (chord == bound.inspect) {
        set_inspecting(!inspecting_);
    } else if (chord == bound.save) {
        save_requested_ = true;
    } else if (chord == bound.bookmark) {
        bookmark_requested_ = "Bookmark " + std::to_string(++bookmarks_);
        // It would be stale by the time that a hidden overlay is shown.
        if (shown()) notice_ = bookmark_requested_ + " is set";
    } else {
        return false;
    }
    return true;
}

bool Controls::text(std::string_view utf8) {
    if (utf8.empty()) return false;
    return is_character_key(typing_hotkey_) || (inspecting_ && send(ui_event::Text{std::string(utf8)}));
}

bool Controls::mouse_move(float x, float y, float width, float height) {
    if (width > 0 && height > 0 && std::isfinite(x / width) && std::isfinite(y / height)) {
        mouse_ = {x / width, y / height};
        if (!events_.empty() && std::holds_alternative<ui_event::Move>(events_.back())) events_.pop_back();
        send(*mouse_);
    }
    return inspecting_;
}

bool Controls::mouse_button(std::uint32_t button, bool down) {
    if (button >= button_count) return false;
    if (down) gamepad_in_use_ = false;
    const bool taken = down ? inspecting_ : buttons_taken_[button];
    buttons_taken_[button] = down && taken;
    if (taken && button < ImGuiMouseButton_COUNT) send(ui_event::Button{static_cast<ImGuiMouseButton>(button), down});
    return taken;
}

bool Controls::mouse_wheel(float right, float up) {
    if (std::isfinite(right) && std::isfinite(up)) send(ui_event::Wheel{right, up});
    return inspecting_;
}

bool Controls::gamepad_button(std::uint32_t gamepad, std::uint32_t button, bool down) {
    if (button >= gamepad_button_count) return false;
    if (!gamepads_.contains(gamepad) && (!down || gamepads_.size() == max_gamepads)) return false;
    Gamepad& pad = gamepads_[gamepad];
    const std::uint32_t bit = 1U << button;
    bool taken = (pad.taken & bit) != 0;
    if (down == ((pad.down & bit) != 0)) return taken;

    const bool is_hotkey = down && run_hotkey(gamepad_chord(pad.down, button), gamepad_hotkeys_);
    if (down) {
        gamepad_in_use_ = true;
        taken = is_hotkey || inspecting_;
    }
    if (taken && !is_hotkey && imgui_gamepad_key(button) != ImGuiKey_None) {
        send(ui_event::Key{imgui_gamepad_key(button), down});
    }
    pad.down ^= bit;
    pad.taken = (taken ? pad.taken | bit : pad.taken) & pad.down;
    if (pad.down == 0) gamepads_.erase(gamepad);
    return taken;
}

void Controls::focus_lost() {
    // What was taken stays so: some libraries make up the releases after this call.
    keys_down_.reset();
    typing_hotkey_ = 0;
    send(ui_event::ReleaseAll{});
}

bool Controls::take_save_request() {
    return std::exchange(save_requested_, false);
}

std::string Controls::take_bookmark_request() {
    return std::exchange(bookmark_requested_, {});
}

std::string Controls::take_notice() {
    return std::exchange(notice_, {});
}

std::vector<UiEvent> Controls::take_events() {
    return std::exchange(events_, {});
}

bool Controls::send(UiEvent event) {
    if (!inspecting_) return false;
    // Nothing has drawn for a long while, so nobody meant these for the UI.
    if (events_.size() == max_events) events_.assign(1, ui_event::ReleaseAll{});
    events_.push_back(std::move(event));
    return true;
}

}  // namespace visor
