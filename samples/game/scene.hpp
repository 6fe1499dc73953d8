// What the game hands to a renderer each frame. Shaders read sprites and bursts as laid out here.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "samples/game/vec2.hpp"

namespace sample {

enum class Shape : std::uint32_t { line, glow, dart, ring };

struct Sprite {
    Vec2 position;
    Vec2 axis;  // from the centre to the front edge
    float half_width = 0;
    Shape shape = Shape::line;
    std::uint32_t color = 0;  // 0xRRGGBB
    float brightness = 1;
};

inline Sprite line(Vec2 from, Vec2 to, float half_width, std::uint32_t color, float brightness) {
    return {(from + to) * 0.5f, (to - from) * 0.5f, half_width, Shape::line, color, brightness};
}

// A shower of sparks, which the renderer animates from then on.
struct Burst {
    Vec2 position;
    float speed = 0;
    std::uint32_t color = 0;
};

constexpr std::size_t most_sprites = 4096;

struct Scene {
    std::vector<Sprite> sprites;    // at most most_sprites
    std::size_t glowing = 0;        // so many of them, from the first on, also light their surroundings
    std::vector<Burst> bursts;      // those that began since the last scene
    float time = 0;                 // seconds of play
    float elapsed = 0;              // since the last scene
    std::uint32_t sector = 0;       // picks the backdrop
    std::uint32_t reflections = 0;  // extra times to draw it all
};

// The whole arena shows, as large as the window allows.
inline float pixels_per_unit(Vec2 window) {
    return std::min(window.x / arena.x, window.y / arena.y) / 2;
}

}  // namespace sample
