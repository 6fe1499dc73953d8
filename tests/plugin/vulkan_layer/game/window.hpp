// Where the test game shows its frames. Each of its programs links one implementation.
#pragma once

#include <volk.h>

#include <string>
#include <vector>

namespace game {

struct Event {
    std::string kind;  // "key" or "button"
    int code = 0;      // X's
    bool down = false;
};

// `kind` is "xcb", "xlib" or "headless". Windows last as long as the program.
const char* surface_extension(const std::string& kind);
VkSurfaceKHR open_window(VkInstance instance, const std::string& kind, bool locks_pointer = false);

std::vector<Event> take_events();

}  // namespace game
