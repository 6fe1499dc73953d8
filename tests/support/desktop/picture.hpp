// A screenshot as pixels.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

namespace visor {

struct Pixel {
    int red = 0;  // each 0 to 255
    int green = 0;
    int blue = 0;

    // No channel differs by more than `tolerance`.
    bool near(Pixel other, int tolerance = 2) const;
    bool operator==(const Pixel&) const = default;
};

struct Area {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint32_t> pixels;  // 0xRRGGBB, by rows from the top

    // These throw for a place outside the picture.
    Pixel at(int x, int y) const;
    Picture crop(Area area) const;

    int count(const std::function<bool(Pixel)>& matches) const;
    int count_near(Pixel color, int tolerance = 2) const;
    // The smallest area that holds every pixel that matches; empty if none does.
    Area bounds(const std::function<bool(Pixel)>& matches) const;
    // How many pixels are not near those of a picture of the same size.
    int count_differences(const Picture& other, int tolerance = 2) const;

    // In the format that the extension names, such as .png.
    void save(const std::filesystem::path& path) const;

    bool operator==(const Picture&) const = default;
};

}  // namespace visor
