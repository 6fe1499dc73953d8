// What the desktop profiler remembers from one run to the next, in the user's data folder.
#pragma once

#include <filesystem>

#include "overlay/workspace.hpp"

namespace visor {

struct WindowShape {
    int width = 0;  // in the window system's units, while it is not maximised; 0 if it is not known
    int height = 0;
    bool maximized = false;

    bool operator==(const WindowShape&) const = default;
};

struct Preferences {
    static constexpr float least_zoom = 0.6F;
    static constexpr float most_zoom = 3;

    WindowShape window;
    float zoom = 1;  // on top of the display's scale
    Layout layout;
    std::vector<std::string> recent_files;  // newest first
    bool shows_hints = true;

    void add_recent(const std::filesystem::path& file);
    bool operator==(const Preferences&) const = default;
};

// Whatever is missing or damaged has its default.
Preferences load_preferences();
// Throws std::runtime_error, and then leaves the earlier file as it was.
void save_preferences(const Preferences& preferences);

}  // namespace visor
