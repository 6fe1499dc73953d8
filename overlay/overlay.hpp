// The in-game profiler UI, apart from any graphics API or window system: input goes in, triangles
// come out. One thread at a time may use an Overlay; it need not always be the same one.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <imgui.h>

#include "overlay/workspace.hpp"
#include "worker/history/snapshot_source.hpp"

namespace visor {

struct Display {
    int width = 0;  // of the target, in pixels
    int height = 0;
    float scale = 0;  // 1 suits 1920x1080 on a desk; 0 chooses from the size
};

// The hotkeys as the user would write them, for hints and help. Empty if one is not bound.
struct ChordNames {
    std::string cycle;
    std::string inspect;
    std::string save;
    std::string bookmark;
};

struct HotkeyNames {
    ChordNames keyboard{"F7", "Shift+F7", "F6", "Shift+F6"};
    ChordNames gamepad{"Back+Y", "Back+A", "Back+X", "Back+B"};
    bool gamepad_in_use = false;
    bool on_desktop = false;  // which has keys of its own, and none of these

    const ChordNames& in_use() const { return gamepad_in_use ? gamepad : keyboard; }
};

// A part of the frozen history.
struct SaveRequest {
    SnapshotPtr snapshot;
    TimeRange range;
};

struct ParameterChange {
    std::string name;
    std::int32_t value = 0;

    bool operator==(const ParameterChange&) const = default;
};

// What the user asked for with the overlay's own buttons and keys.
struct OverlayRequests {
    bool save = false;
    std::optional<SaveRequest> save_range;
    std::optional<bool> pause;  // false resumes
    std::optional<std::uint32_t> sample_hz;
    bool leave_inspect = false;
    bool open_desktop = false;                // listen, and start the desktop profiler
    std::optional<std::vector<Note>> notes;   // all of them, after a change
    std::vector<ParameterChange> parameters;  // in the order that they were made
};

class Overlay {
public:
    // Starts hidden, with no thread.
    explicit Overlay(std::shared_ptr<SnapshotSource> source);
    // Cancels its queries and joins their thread.
    ~Overlay();
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;

    // While inspecting, the whole window shows whatever the mode; the mode applies again afterwards.
    void set_mode(VisorOverlayMode mode);
    VisorOverlayMode mode() const;
    void set_inspecting(bool inspecting);
    bool inspecting() const;

    // Input is ignored unless inspecting. Positions are in the target's pixels. The left and right
    // Ctrl, Shift and Alt keys also set the modifiers. A gamepad's buttons are keys too.
    void move_mouse(float x, float y);
    void press_mouse(ImGuiMouseButton button, bool down);
    void turn_wheel(float right, float up);  // in notches
    void press_key(ImGuiKey key, bool down);
    void type_text(std::string_view utf8);
    // Releases all keys and buttons, as when the window loses focus.
    void release_input();
    // Whether a text field has the keyboard.
    bool wants_text() const;

    void set_hotkey_names(HotkeyNames names);
    // Whether the hints are for a gamepad.
    void set_gamepad_in_use(bool in_use);
    // For hosts whose cursor may be hidden. It is drawn only while inspecting.
    void set_draws_cursor(bool draws);
    // Shown for a few seconds, in every mode but hidden.
    void show_notice(std::string_view text, bool is_problem);
    // What the last frame's overlay cost the render thread, build() and the renderer together.
    void add_render_cost(Time cost);

    // Null if there is nothing to draw; a hidden overlay returns at once. Never waits for a query.
    // The result is valid until the next call, uses vertex offsets, and lists in `Textures` what the
    // renderer must create, update or destroy. Its coordinates are the target's pixels. `now` paces
    // refreshes and double clicks: pass read_os_time().
    ImDrawData* build(const Display& display, OsTime now);
    // Of what that last returned. It is never 0, and no other build in the process has it.
    std::uint64_t build_serial() const;

    // May be read and changed between calls of build().
    Workspace& workspace();

    // Each request is returned once.
    OverlayRequests take_requests();

    // Blocks until the queries that the last build() asked for are answered, and returns whether
    // the next build() will show anything new. For screenshots, tests and benchmarks.
    bool wait_for_queries();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace visor
