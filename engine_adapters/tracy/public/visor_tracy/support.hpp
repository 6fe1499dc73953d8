// For the sources of Tracy's C functions.
#pragma once

#include <array>
#include <cstdarg>
#include <cstdio>

namespace tracy::detail {

// Made at first use and never destroyed, since any call may come before main or during exit.
template <typename State>
State& lasting() {
    static auto* const state = new State();
    return *state;
}

// Longer than any text that Visor keeps, so that the cut is Visor's, between characters.
inline std::array<char, 4200> formatted(const char* format, va_list arguments) {
    std::array<char, 4200> text;
    if (std::vsnprintf(text.data(), text.size(), format, arguments) < 0) text[0] = '\0';
    return text;
}

}  // namespace tracy::detail
