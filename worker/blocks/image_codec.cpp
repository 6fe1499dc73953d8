#include "worker/blocks/image_codec.hpp"

#include <array>
#include <cstring>

#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#include <stb_dxt.h>

namespace visor {
namespace {

constexpr PackedPixel opaque = 0xFF000000;

struct Square {
    std::array<std::uint16_t, 2> ends;  // 5 bits of red, 6 of green and 5 of blue
    std::uint32_t choices;              // 2 bits for each pixel
};

PackedPixel blend(const Square& square, std::uint32_t first_share, std::uint32_t second_share) {
    const auto channel = [&](int shift, std::uint32_t most) {
        const std::uint32_t sum =
            (square.ends[0] >> shift & most) * first_share + (square.ends[1] >> shift & most) * second_share;
        return sum * 255 / (most * (first_share + second_share));
    };
    return channel(11, 31) | channel(5, 63) << 8 | channel(0, 31) << 16 | opaque;
}

}  // namespace

FrameImage compress_image(Time time, std::span<const PackedPixel> pixels, std::uint32_t width) {
    const auto height = static_cast<std::uint32_t>(pixels.size() / width);
    FrameImage image{time, width, height, std::string(bc1_bytes(width, height), '\0')};
    auto* out = reinterpret_cast<unsigned char*>(image.bc1.data());
    for (std::uint32_t top = 0; top < height; top += 4) {
        for (std::uint32_t left = 0; left < width; left += 4, out += sizeof(Square)) {
            std::array<PackedPixel, 16> square{};
            for (std::uint32_t at = 0; at < square.size(); ++at) {
                const std::uint32_t row = std::min(top + at / 4, height - 1);
                square[at] = pixels[row * width + std::min(left + at % 4, width - 1)] | opaque;
            }
            stb_compress_dxt_block(out, reinterpret_cast<const unsigned char*>(square.data()), 0, STB_DXT_NORMAL);
        }
    }
    return image;
}

std::vector<PackedPixel> pixels_of(const FrameImage& image) {
    std::vector<PackedPixel> pixels(std::size_t{image.width} * image.height);
    const char* in = image.bc1.data();
    for (std::uint32_t top = 0; top < image.height; top += 4) {
        for (std::uint32_t left = 0; left < image.width; left += 4, in += sizeof(Square)) {
            Square square{};
            std::memcpy(&square, in, sizeof square);
            const bool thirds = square.ends[0] > square.ends[1];
            const std::array palette{blend(square, 1, 0), blend(square, 0, 1), blend(square, thirds ? 2 : 1, 1),
                                     thirds ? blend(square, 1, 2) : opaque};
            for (std::uint32_t at = 0; at < 16; ++at) {
                if (top + at / 4 >= image.height || left + at % 4 >= image.width) continue;
                pixels[(top + at / 4) * image.width + left + at % 4] = palette[square.choices >> 2 * at & 3];
            }
        }
    }
    return pixels;
}

}  // namespace visor
