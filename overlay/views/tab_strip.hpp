// The row of tabs above the panel. It is always one line: tabs that do not fit go into a menu.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "overlay/views/canvas.hpp"

namespace visor {

struct Tab {
    std::string_view label;      // a literal; what Layout::tab holds while it is open
    std::function<void()> show;  // fills the current ImGui window
    std::size_t count = 0;       // follows the label, unless it is 0
    float least_width = 650;     // at scale 1; the selected zone is beside it only if that leaves it this much
    bool starts_group = false;
};

// In the current ImGui window. The open tab and the last are never in the menu. Returns the one that is open after it.
std::size_t put_tab_strip(Rect rect, std::span<const Tab> tabs, std::size_t open);

}  // namespace visor
