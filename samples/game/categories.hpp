// The game's zone categories.
#pragma once

#include <cstdint>

namespace sample {

constexpr std::uint32_t category_simulation = 1 << 0;
constexpr std::uint32_t category_drawing = 1 << 1;
constexpr std::uint32_t category_detail = 1 << 2;  // a zone for every drone

}  // namespace sample
