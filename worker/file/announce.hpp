// How the threads that write files tell the user what came of it.
#pragma once

#include <functional>
#include <string>

namespace visor {

// Called from any thread. `text` may hold a path's raw bytes.
using Announce = std::function<void(const std::string& text, bool is_problem)>;

}  // namespace visor
