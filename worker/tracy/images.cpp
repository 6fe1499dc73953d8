#include "worker/tracy/images.hpp"

#include <array>

#include "worker/blocks/image_codec.hpp"

namespace visor::tracy_wire {
namespace {

// The second half of each 8 bytes has a choice of 2 bits for each pixel.
void renumber(std::string& bc1, const std::array<unsigned, 4>& numbers) {
    for (std::size_t at = 0; at < bc1.size(); ++at) {
        if (at % 8 < 4) continue;
        const unsigned before = static_cast<std::uint8_t>(bc1[at]);
        unsigned after = 0;
        for (unsigned shift = 0; shift < 8; shift += 2) {
            after |= numbers[before >> shift & 3] << shift;
        }
        bc1[at] = static_cast<char>(after);
    }
}

}  // namespace

std::optional<FrameImage> from_wire(FrameImage image, bool is_upside_down) {
    if (image.bc1.empty() || image.bc1.size() != bc1_bytes(image.width, image.height)) return std::nullopt;
    renumber(image.bc1, {1, 3, 2, 0});
    const std::uint32_t step = (std::max(image.width, image.height) - 1) / FrameImage::max_side + 1;
    if (step == 1 && !is_upside_down) return image;
    const std::vector<PackedPixel> all = pixels_of(image);
    std::vector<PackedPixel> kept;
    for (std::size_t row = 0; row < image.height; row += step) {
        for (std::size_t column = 0; column < image.width; column += step) {
            kept.push_back(all[(is_upside_down ? image.height - 1 - row : row) * image.width + column]);
        }
    }
    return compress_image(image.time, kept, (image.width - 1) / step + 1);
}

FrameImage to_wire(FrameImage image) {
    renumber(image.bc1, {3, 0, 2, 1});
    image.width = (image.width + 3) / 4 * 4;
    image.height = (image.height + 3) / 4 * 4;
    return image;
}

}  // namespace visor::tracy_wire
