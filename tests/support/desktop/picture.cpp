#include "tests/support/desktop/picture.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "tests/support/process.hpp"

namespace visor {
namespace {

Pixel unpack(std::uint32_t pixel) {
    return {static_cast<int>(pixel >> 16 & 0xFF), static_cast<int>(pixel >> 8 & 0xFF), static_cast<int>(pixel & 0xFF)};
}

}  // namespace

bool Pixel::near(Pixel other, int tolerance) const {
    return std::max({std::abs(red - other.red), std::abs(green - other.green), std::abs(blue - other.blue)}) <=
           tolerance;
}

Pixel Picture::at(int x, int y) const {
    if (x < 0 || y < 0 || x >= width || y >= height) throw std::out_of_range("the pixel is outside the picture");
    return unpack(pixels[y * width + x]);
}

Picture Picture::crop(Area area) const {
    if (area.x < 0 || area.y < 0 || area.x + area.width > width || area.y + area.height > height) {
        throw std::out_of_range("the area is outside the picture");
    }
    Picture part{area.width, area.height, {}};
    for (int y = area.y; y < area.y + area.height; ++y) {
        const auto row = pixels.begin() + y * width + area.x;
        part.pixels.insert(part.pixels.end(), row, row + area.width);
    }
    return part;
}

int Picture::count(const std::function<bool(Pixel)>& matches) const {
    return static_cast<int>(std::ranges::count_if(pixels, matches, unpack));
}

int Picture::count_near(Pixel color, int tolerance) const {
    return count([&](Pixel pixel) { return pixel.near(color, tolerance); });
}

Area Picture::bounds(const std::function<bool(Pixel)>& matches) const {
    int left = width;
    int top = height;
    int right = 0;
    int bottom = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            if (!matches(at(x, y))) continue;
            left = std::min(left, x);
            top = std::min(top, y);
            right = std::max(right, x + 1);
            bottom = y + 1;
        }
    }
    return right == 0 ? Area{} : Area{left, top, right - left, bottom - top};
}

int Picture::count_differences(const Picture& other, int tolerance) const {
    if (width != other.width || height != other.height) throw std::invalid_argument("the pictures differ in size");
    int differences = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        if (!unpack(pixels[i]).near(unpack(other.pixels[i]), tolerance)) ++differences;
    }
    return differences;
}

void Picture::save(const std::filesystem::path& path) const {
    std::string bytes = "P6 " + std::to_string(width) + " " + std::to_string(height) + " 255\n";
    for (const std::uint32_t pixel : pixels) {
        bytes += {static_cast<char>(pixel >> 16), static_cast<char>(pixel >> 8), static_cast<char>(pixel)};
    }
    const ScratchFolder folder;
    write_file(folder / "picture.ppm", bytes);
    const Outcome converted = run({"convert", folder / "picture.ppm", path});
    if (converted.status != 0) throw std::runtime_error("convert failed: " + converted.err);
}

}  // namespace visor
