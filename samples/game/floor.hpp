// The arena's floor: a net of springs that explosions ripple through, lit by what flies over it.
#pragma once

#include <span>
#include <vector>

#include "samples/game/jobs.hpp"
#include "samples/game/scene.hpp"

namespace sample {

class Floor {
public:
    void push(Vec2 centre, float radius, float strength);
    void step(float seconds);
    void light(Jobs& jobs, std::span<const Sprite> lamps);
    void draw(std::vector<Sprite>& sprites) const;

private:
    static constexpr int columns = 41;
    static constexpr int rows = 23;

    struct Knot {
        Vec2 offset;  // from its place of rest
        Vec2 velocity;
        std::uint32_t color = 0;
    };

    Vec2 position(int knot) const;
    static std::uint32_t light_at(Vec2 point, std::span<const Sprite> lamps);

    std::vector<Knot> knots_ = std::vector<Knot>(columns * rows);
};

}  // namespace sample
