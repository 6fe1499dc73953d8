// Size-tagged settings, as a game built against an older or a newer header passes them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>

namespace visor {

template <typename Settings>
void write_settings(Settings defaults, Settings* settings, std::size_t size) {
    if (settings == nullptr) return;
    defaults.size = static_cast<std::uint32_t>(size);
    std::memset(settings, 0, size);
    std::memcpy(settings, &defaults, std::min(size, sizeof(Settings)));
}

// Members that the game does not know keep their defaults. Throws std::invalid_argument.
template <typename Settings>
Settings read_settings(Settings defaults, const Settings* given, const char* type_name) {
    if (given == nullptr || given->size < sizeof(given->size)) {
        throw std::invalid_argument(std::string(type_name) + " is null or has no size: start from the defaults");
    }
    std::memcpy(&defaults, given, std::min<std::size_t>(given->size, sizeof(Settings)));
    return defaults;
}

}  // namespace visor
