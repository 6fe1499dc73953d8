// Where Visor tells the user about a problem.
#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace visor {

// Writes "visor: TEXT" as one line to stderr. Any thread.
void log_line(std::string_view text) noexcept;

// Users' text made fit for one line of a terminal or the UI: control characters and bytes that
// are not UTF-8 become escapes such as \n and \xFF.
std::string printable(std::string_view text);

// Runs the body of a C function, which no exception may leave. Returns zero if one tries.
template <typename Body>
auto guarded(Body&& body) noexcept -> decltype(body()) {
    try {
        return body();
    } catch (const std::exception& error) {
        log_line(error.what());
        return decltype(body())();
    }
}

}  // namespace visor
