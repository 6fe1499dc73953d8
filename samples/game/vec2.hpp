// Points and directions in the arena, whose centre is the origin and whose y axis points down.
#pragma once

#include <cmath>

namespace sample {

struct Vec2 {
    float x = 0;
    float y = 0;

    Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
    Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
    Vec2 operator*(float factor) const { return {x * factor, y * factor}; }
    void operator+=(Vec2 other) { *this = *this + other; }

    float squared() const { return x * x + y * y; }
    float length() const { return std::sqrt(squared()); }
    Vec2 unit() const { return *this * (1 / (length() + 1e-6f)); }
    Vec2 sideways() const { return {-y, x}; }
};

inline Vec2 heading(float radians) {
    return {std::cos(radians), std::sin(radians)};
}

// The arena's lower right corner.
constexpr Vec2 arena = {16, 9};

}  // namespace sample
