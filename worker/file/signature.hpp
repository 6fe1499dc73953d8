// The first bytes of a .visor file. Its blocks follow.
#pragma once

#include <array>
#include <cstdint>

namespace visor {

// The high byte and the line ending show a transfer that took the file for text.
constexpr std::size_t magic_size = 8;
constexpr std::uint8_t format_version = 1;
constexpr std::array<std::uint8_t, 12> file_signature{0x89,           'V', 'I', 'S', 'O', 'R', '\r', '\n',
                                                      format_version, 0,   0,   0};

}  // namespace visor
