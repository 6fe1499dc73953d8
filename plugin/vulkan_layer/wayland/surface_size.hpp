// The size of the game's surface in the units of pointer events. The game chooses how its pixels map to those, and
// neither Vulkan nor Wayland tells a third party. So this starts from the smallest size that the outputs' scales
// allow, and grows whenever the pointer is seen beyond it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace visor::layer::wayland {

class SurfaceSize {
public:
    void set_pixels(std::uint32_t width, std::uint32_t height) {
        if (width != pixels_wide_ || height != pixels_high_) seen_x_ = seen_y_ = 0;
        pixels_wide_ = width;
        pixels_high_ = height;
    }
    void set_output_scale(int scale) { output_scale_ = scale; }
    // The pointer was on the game's surface there.
    void note(double x, double y) {
        seen_x_ = std::max(seen_x_, x);
        seen_y_ = std::max(seen_y_, y);
    }

    int width() const { return units(pixels_wide_); }
    int height() const { return units(pixels_high_); }

private:
    // Desktops offer scales in steps of 5%.
    int units(std::uint32_t pixels) const {
        const double most =
            std::min({static_cast<double>(output_scale_), pixels_wide_ / seen_x_, pixels_high_ / seen_y_});
        return std::max(1, static_cast<int>(std::lround(pixels / std::max(0.25, std::floor(most * 20) / 20))));
    }

    std::uint32_t pixels_wide_ = 1;
    std::uint32_t pixels_high_ = 1;
    int output_scale_ = 1;
    double seen_x_ = 0;
    double seen_y_ = 0;
};

// The greatest of any output, rounded up. It asks on a connection of its own, and waits for the answer: with an
// output bound on the game's, the game's surfaces would get events that name an object it does not know.
int greatest_output_scale();

}  // namespace visor::layer::wayland
