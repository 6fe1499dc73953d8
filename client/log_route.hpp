// Lets the plugin take the lines of log_line.
#pragma once

#include <atomic>
#include <string_view>

namespace visor {

// Returns false to leave the line to stderr. Any thread.
extern std::atomic<bool (*)(std::string_view text) noexcept> log_route;

}  // namespace visor
