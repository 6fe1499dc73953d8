// What a key types under X.
#pragma once

#include <string>

#include "plugin/vulkan_layer/x11/connection.hpp"

namespace visor::layer::x11 {

// In the first layout, in UTF-8. It asks the server, so a new layout counts at once.
std::string text_of_press(const Connection& connection, const xcb_key_press_event_t& press);

}  // namespace visor::layer::x11
