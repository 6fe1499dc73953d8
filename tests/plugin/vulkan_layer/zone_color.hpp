// The overlay's colours as a screenshot has them.
#pragma once

#include "overlay/views/theme.hpp"
#include "tests/support/desktop/picture.hpp"

namespace visor {

inline Pixel pixel_of(ImU32 color) {
    const auto channel = [&](int shift) { return static_cast<int>(color >> shift & 255); };
    return {channel(IM_COL32_R_SHIFT), channel(IM_COL32_G_SHIFT), channel(IM_COL32_B_SHIFT)};
}

inline Pixel color_of_zone(const std::string& name) {
    return pixel_of(site_color({.name = name}));
}

}  // namespace visor
