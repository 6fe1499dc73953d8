// Turns a scene into the vertices of this renderer's passes, and animates its sparks.
#pragma once

#include <array>
#include <random>
#include <span>

#include "samples/game/scene.hpp"

namespace sample {

struct Vertex {
    Vec2 position;  // in clip space
    Vec2 local;     // from -1 to 1 across the sprite
    std::array<float, 3> light;
    std::array<std::uint8_t, 4> shape;  // 255 at the place of its Shape
};

struct VertexRange {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

class Quads {
public:
    static constexpr std::size_t most_sparks = 1536;
    static constexpr std::size_t most_vertices = 6 * (8 + 2 * most_sprites + most_sparks);

    // `to` has room for most_vertices.
    void write(const Scene& scene, Vec2 window, Vertex* to);

    VertexRange nebula;
    VertexRange glow;
    VertexRange sprites;  // and sparks

private:
    struct Spark {
        Vec2 position;
        Vec2 velocity;
        float life = 0;
        std::uint32_t color = 0;
    };

    void move_sparks(const Scene& scene);

    std::vector<Spark> sparks_;
    std::minstd_rand random_;
};

}  // namespace sample
