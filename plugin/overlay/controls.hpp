// What the overlay shows, and who gets each input event. The UI's share waits here for the next draw,
// so that the thread with the input never waits for the one that draws.
#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plugin/overlay/hotkeys.hpp"
#include "plugin/overlay/keys.hpp"

namespace visor {

namespace ui_event {

struct Move {
    float x;  // as fractions of the target's size
    float y;
};
struct Button {
    ImGuiMouseButton button;
    bool down;
};
struct Wheel {
    float right;
    float up;
};
struct Key {
    ImGuiKey key;
    bool down;
};
struct Text {
    std::string utf8;
};
struct ReleaseAll {};

}  // namespace ui_event

using UiEvent = std::variant<ui_event::Move, ui_event::Button, ui_event::Wheel, ui_event::Key, ui_event::Text,
                             ui_event::ReleaseAll>;

// Not thread-safe. The functions mean what those of <visor/overlay.h> do.
class Controls {
public:
    static constexpr std::size_t max_events = 1024;

    Controls(VisorOverlayMode mode, const Hotkeys& hotkeys,
             const Hotkeys& gamepad_hotkeys = Hotkeys::gamepad_defaults())
        : mode_(mode), hotkeys_(hotkeys), gamepad_hotkeys_(gamepad_hotkeys) {}

    const Hotkeys& hotkeys() const { return hotkeys_; }
    const Hotkeys& gamepad_hotkeys() const { return gamepad_hotkeys_; }
    // Whether the last press was a gamepad's.
    bool gamepad_in_use() const { return gamepad_in_use_; }
    VisorOverlayMode mode() const { return mode_; }
    bool inspecting() const { return inspecting_; }
    bool shown() const { return inspecting_ || mode_ != VISOR_OVERLAY_HIDDEN; }
    bool wants_text() const { return inspecting_ && text_field_active_; }

    void set_mode(VisorOverlayMode mode);
    void cycle();
    void set_inspecting(bool inspecting);
    // Whether anything could draw the overlay. If not, inspection ends and cannot begin.
    void set_drawable(bool drawable);
    void set_text_field_active(bool active) { text_field_active_ = active; }

    bool key(std::uint32_t key, bool down, std::uint32_t modifiers);
    bool text(std::string_view utf8);
    bool mouse_move(float x, float y, float width, float height);
    bool mouse_button(std::uint32_t button, bool down);
    bool mouse_wheel(float right, float up);
    bool gamepad_button(std::uint32_t gamepad, std::uint32_t button, bool down);
    void focus_lost();

    // Whether the save key was pressed since the last call.
    bool take_save_request();
    // The text of the bookmark that its key has asked for since the last call; empty if none.
    std::string take_bookmark_request();
    void announce(std::string notice) { notice_ = std::move(notice); }
    // What the UI has yet to tell the user; empty if nothing.
    std::string take_notice();
    std::vector<UiEvent> take_events();

private:
    static constexpr std::uint32_t button_count = 32;
    static constexpr std::size_t max_gamepads = 64;

    // A bit for each button.
    struct Gamepad {
        std::uint32_t down = 0;
        std::uint32_t taken = 0;
    };

    bool run_hotkey(Chord chord, const Hotkeys& bound);
    // Returns whether the UI gets it.
    bool send(UiEvent event);

    VisorOverlayMode mode_;
    Hotkeys hotkeys_;
    Hotkeys gamepad_hotkeys_;
    bool inspecting_ = false;
    bool drawable_ = false;
    bool text_field_active_ = false;
    bool gamepad_in_use_ = false;
    bool save_requested_ = false;
    std::uint64_t bookmarks_ = 0;
    std::string bookmark_requested_;
    std::string notice_;

    std::bitset<key_count> keys_down_;
    // Those whose press Visor took, and whose release it therefore takes.
    std::bitset<key_count> keys_taken_;
    std::bitset<button_count> buttons_taken_;
    std::map<std::uint32_t, Gamepad> gamepads_;  // those with a button down
    // The key that was pressed last, if it is a hotkey and still down: any text now comes from it.
    std::uint32_t typing_hotkey_ = 0;
    std::optional<ui_event::Move> mouse_;
    std::vector<UiEvent> events_;
};

}  // namespace visor
