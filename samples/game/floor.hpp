// The arena's floor: a net of springs that explosions ripple through.
#pragma once

#include <vector>

#include "samples/game/scene.hpp"

namespace sample {

class Floor {
public:
    void push(Vec2 centre, float radius, float strength);
    void step(float seconds);
    void draw(std::vector<Sprite>& sprites) const;

private:
    static constexpr int columns = 41;
    static constexpr int rows = 23;

    struct Knot {
        Vec2 offset;  // from its place of rest
        Vec2 velocity;
    };

    Vec2 position(int knot) const;

    std::vector<Knot> knots_ = std::vector<Knot>(columns * rows);
};

}  // namespace sample
