// From the bytes of a target to the light on a display.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "overlay/renderers/color_encoding.hpp"

namespace visor {

using Rgb = std::array<double, 3>;

// Of RGBA with this many bits a channel: 8 or 10 for whole numbers, 16 for floats.
inline Rgb values_of_texel(const void* texels, int bits, int texel) {
    Rgb values{};
    for (int channel = 0; channel < 3; ++channel) {
        if (bits == 16) {
            const int half = static_cast<const std::uint16_t*>(texels)[texel * 4 + channel];
            const int exponent = half >> 10;
            values[channel] = std::ldexp((half & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
        } else {
            const std::uint32_t most = (1U << bits) - 1;
            values[channel] = (static_cast<const std::uint32_t*>(texels)[texel] >> channel * bits & most) / (1. * most);
        }
    }
    return values;
}

inline double light_of_srgb(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

inline double nits_of_pq(double value) {
    const double root = std::pow(value, 1 / 78.84375);
    return 10'000 * std::pow(std::max(root - 0.8359375, 0.) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

// What a display makes of the values: light in sRGB's primaries, where 1 is the UI's white.
inline Rgb shown_light(Rgb values, Transfer space, double white_nits) {
    for (double& value : values) {
        value = space == Transfer::pq       ? nits_of_pq(value) / white_nits
                : space == Transfer::linear ? value * 80 / white_nits
                                            : light_of_srgb(value);
    }
    if (space != Transfer::pq) return values;
    const auto [r, g, b] = values;
    return {1.6605 * r - 0.5876 * g - 0.0728 * b, -0.1246 * r + 1.1329 * g - 0.0083 * b,
            -0.0182 * r - 0.1006 * g + 1.1187 * b};
}

}  // namespace visor
