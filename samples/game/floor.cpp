#include "samples/game/floor.hpp"

#include <array>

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

std::uint32_t Floor::light_at(Vec2 point, std::span<const Sprite> lamps) {
    std::array<float, 3> blue_green_red = {48, 18, 9};
    for (const Sprite& lamp : lamps) {
        const float spread = 1 + (lamp.position - point).squared() * 0.25f;
        const float share = 0.012f * lamp.brightness / (spread * spread);
        blue_green_red[0] += share * static_cast<float>(lamp.color & 0xFF);
        blue_green_red[1] += share * static_cast<float>(lamp.color >> 8 & 0xFF);
        blue_green_red[2] += share * static_cast<float>(lamp.color >> 16);
    }
    // Scaled as a whole, so that a crowd's light keeps its hue.
    const float exposure = 255 / (std::ranges::max(blue_green_red) + 200);
    const auto channel = [&](int index) { return static_cast<std::uint32_t>(blue_green_red[index] * exposure); };
    return channel(0) | channel(1) << 8 | channel(2) << 16;
}

void Floor::light(Jobs& jobs, std::span<const Sprite> lamps) {
    VISOR_ZONE_EX(zone, "Light floor", 0, category_drawing);
    constexpr int knots_per_job = 4 * columns;
    for (int first = 0; first < columns * rows; first += knots_per_job) {
        jobs.add("Light rows", [this, first, lamps] {
            for (int knot = first; knot < std::min(first + knots_per_job, columns * rows); ++knot) {
                knots_[knot].color = light_at(position(knot), lamps);
            }
        });
    }
    jobs.finish();
}

void Floor::draw(std::vector<Sprite>& sprites) const {
    VISOR_ZONE_EX(zone, "Draw floor", 0, category_drawing);
    const auto join = [&](int from, int to, bool rim) {
        const float strain = std::min((knots_[from].offset + knots_[to].offset).length(), 1.2f);
        sprites.push_back(rim ? line(position(from), position(to), 0.035f, 0x3060FF, 2.5f)
                              : line(position(from), position(to), 0.035f, knots_[to].color, 0.7f + strain));
    };
    for (int knot = 0; knot < columns * rows; ++knot) {
        const int column = knot % columns;
        const int row = knot / columns;
        if (column > 0) join(knot - 1, knot, row % (rows - 1) == 0);
        if (row > 0) join(knot - columns, knot, column % (columns - 1) == 0);
    }
}

}  // namespace sample
