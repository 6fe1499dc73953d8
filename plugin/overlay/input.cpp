#include "plugin/overlay/input.hpp"

#include <atomic>

#include "client/log.hpp"
#include "plugin/overlay/process_overlay.hpp"

namespace visor {
namespace {

std::atomic<bool> game_has_fed{false};

// The layer hears a key at once and the game at its next poll, so the game's first key may be one
// that the layer has acted on. It is under the controls' lock.
std::uint32_t layer_key = 0;

// Returns what `feed` does, or false if the event is not to be heeded.
template <typename Feed>
bool with_controls(Host host, Feed feed) {
    if (host == Host::game) {
        game_has_fed.store(true, std::memory_order_relaxed);
    } else if (game_feeds_input()) {
        return false;
    }
    return guarded([&] {
        const LockedControls controls;
        return controls && feed(controls);
    });
}

// The same for an event that may be a hotkey, which is acted on once the controls' lock is released.
template <typename Feed>
bool with_hotkeys(Host host, Feed feed) {
    bool save = false;
    std::string bookmark;
    const bool taken = with_controls(host, [&](const LockedControls& controls) {
        const bool took = feed(controls);
        save = controls->take_save_request();
        bookmark = controls->take_bookmark_request();
        return took;
    });
    if (save) visor_save(nullptr);
    if (!bookmark.empty()) visor_bookmark(bookmark.c_str());
    return taken;
}

}  // namespace

bool game_feeds_input() {
    return game_has_fed.load(std::memory_order_relaxed);
}

bool feed_key(Host host, std::uint32_t key, bool down, std::uint32_t modifiers) {
    return with_hotkeys(host, [&](const LockedControls& controls) {
        if (down && host == Host::game && key != 0 && key == layer_key) {
            layer_key = 0;
            return true;
        }
        const bool took = controls->key(key, down, modifiers);
        if (took && down && host == Host::layer) layer_key = key;
        return took;
    });
}

bool feed_text(Host host, std::string_view text) {
    return with_controls(host, [&](const LockedControls& controls) { return controls->text(text); });
}

bool feed_mouse_move(Host host, float x, float y, float width, float height) {
    return with_controls(host,
                         [&](const LockedControls& controls) { return controls->mouse_move(x, y, width, height); });
}

bool feed_mouse_button(Host host, std::uint32_t button, bool down) {
    return with_controls(host, [&](const LockedControls& controls) { return controls->mouse_button(button, down); });
}

bool feed_mouse_wheel(Host host, float right, float up) {
    return with_controls(host, [&](const LockedControls& controls) { return controls->mouse_wheel(right, up); });
}

bool feed_gamepad_button(Host host, std::uint32_t gamepad, std::uint32_t button, bool down) {
    return with_hotkeys(
        host, [&](const LockedControls& controls) { return controls->gamepad_button(gamepad, button, down); });
}

void feed_focus_lost(Host host) {
    with_controls(host, [](const LockedControls& controls) {
        controls->focus_lost();
        return false;
    });
}

}  // namespace visor
