// Checks the target that a game gives for its overlay, on any API. A bad one throws std::invalid_argument.
#pragma once

#include <fmt/core.h>

#include <bit>
#include <stdexcept>

namespace visor {

// A later header may give a longer struct, whose added members are ignored.
template <typename Target>
void check_target(const Target* given, const char* type, const char* defaults_macro) {
    if (!given) throw std::invalid_argument(fmt::format("{}: the pointer is null", type));
    const auto require = [&](bool good, const char* member, auto value, std::string_view expected) {
        if (!good) throw std::invalid_argument(fmt::format("{}: {} is {}; {}", type, member, value, expected));
    };
    require(given->size >= sizeof(Target), "size", given->size, fmt::format("start from {}(format)", defaults_macro));
    require(given->format != 0, "format", "undefined", "it is always needed");
    const auto samples = static_cast<unsigned>(given->samples);
    require(std::has_single_bit(samples) && samples <= 64, "samples", samples, "it must be a power of two up to 64");
    require(given->frames_in_flight >= 1 && given->frames_in_flight <= 64, "frames_in_flight", given->frames_in_flight,
            "it must be from 1 to 64");
    require(given->white_nits >= 1 && given->white_nits <= 10'000, "white_nits", given->white_nits,
            "it must be from 1 to 10,000");
}

}  // namespace visor
