// Frame images are stored as BC1 (DXT1): 8 bytes for each square of 4 by 4 pixels, row by row.
#pragma once

#include <span>

#include "worker/model/activity.hpp"

namespace visor {

// A pixel's bytes in memory are red, green, blue and alpha.
using PackedPixel = std::uint32_t;

constexpr std::size_t bc1_bytes(std::size_t width, std::size_t height) {
    return (width + 3) / 4 * ((height + 3) / 4) * 8;
}

// `pixels` are whole rows, top first.
FrameImage compress_image(Time time, std::span<const PackedPixel> pixels, std::uint32_t width);
// Opaque.
std::vector<PackedPixel> pixels_of(const FrameImage& image);

}  // namespace visor
