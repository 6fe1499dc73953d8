// Starts the desktop profiler from inside the game.
#pragma once

#include <string>

#include "worker/stream/address.hpp"

namespace visor {

// It is the `visor` of this library's own tree, or else the one on the PATH, and it outlives the game.
// Throws std::system_error.
void launch_desktop_profiler(const Address& address, const std::string& token);

}  // namespace visor
