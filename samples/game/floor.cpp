#include "samples/game/floor.hpp"

#include <visor/visor.hpp>

#include "samples/game/categories.hpp"

namespace sample {

Vec2 Floor::position(int knot) const {
    const int column = knot % columns - columns / 2;
    const int row = knot / columns - rows / 2;
    return Vec2{static_cast<float>(column), static_cast<float>(row)} * 0.78f + knots_[knot].offset;
}

void Floor::push(Vec2 centre, float radius, float strength) {
    for (int knot = 0; knot < columns * rows; ++knot) {
        const Vec2 away = position(knot) - centre;
        if (away.squared() > radius * radius) continue;
        knots_[knot].velocity += away.unit() * (strength * (1 - away.length() / radius));
    }
}

// The rim never moves.
void Floor::step(float seconds) {
    const auto for_inner_knots = [](auto visit) {
        for (int row = 1; row < rows - 1; ++row) {
            for (int column = 1; column < columns - 1; ++column) {
                visit(row * columns + column);
            }
        }
    };
    for_inner_knots([&](int at) {
        Knot& knot = knots_[at];
        const Vec2 around =
            knots_[at - 1].offset + knots_[at + 1].offset + knots_[at - columns].offset + knots_[at + columns].offset;
        knot.velocity += ((around - knot.offset * 4.15f) * 70 - knot.velocity * 2.2f) * seconds;
    });
    for_inner_knots([&](int at) { knots_[at].offset += knots_[at].velocity * seconds; });
}

void Floor::draw(std::vector<Sprite>& sprites) const {
    VISOR_ZONE_EX(zone, "Draw floor", 0, category_drawing);
    const auto join = [&](int from, int to, bool rim) {
        const float strain = std::min((knots_[from].offset + knots_[to].offset).length(), 1.2f);
        sprites.push_back(line(position(from), position(to), 0.035f, 0x3060FF, rim ? 2.5f : 0.1f + strain * 0.7f));
    };
    for (int knot = 0; knot < columns * rows; ++knot) {
        const int column = knot % columns;
        const int row = knot / columns;
        if (column > 0) join(knot - 1, knot, row % (rows - 1) == 0);
        if (row > 0) join(knot - columns, knot, column % (columns - 1) == 0);
    }
}

}  // namespace sample
