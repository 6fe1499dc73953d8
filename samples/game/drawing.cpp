// Turns the state of the game into a scene.
#include <utility>

#include <visor/visor.hpp>

#include "samples/game/categories.hpp"
#include "samples/game/game.hpp"

namespace sample {
namespace {

// Seven-segment digits, the last of them at `corner`.
void draw_number(std::vector<Sprite>& sprites, int number, Vec2 corner, float brightness) {
    constexpr std::array<unsigned, 10> lit = {0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F};
    // One stroke passes through all seven segments in their usual order, but for the middle one.
    constexpr std::array<Vec2, 7> path = {{{0, 0}, {1, 0}, {1, 1}, {1, 2}, {0, 2}, {0, 1}, {0, 0}}};
    for (int place = 0; place < 6; ++place, number /= 10, corner.x -= 0.6f) {
        for (std::size_t segment = 0; segment < 7; ++segment) {
            if ((lit[number % 10] >> segment & 1) == 0) continue;
            const Vec2 from = segment < 6 ? path[segment] : path[5];
            const Vec2 to = segment < 6 ? path[segment + 1] : path[2];
            sprites.push_back(line(corner + from * 0.36f, corner + to * 0.36f, 0.06f, 0xC0E0FF, brightness));
        }
    }
}

}  // namespace

void Game::draw_player() {
    VISOR_ZONE_EX(zone, "Draw player", 0, category_drawing);
    std::vector<Sprite>& sprites = scene_.sprites;
    const Vec2 wake = ship_.velocity * 0.12f;
    sprites.push_back({ship_.position - wake, wake, 0.3f, Shape::glow, 0x2070FF, 3});
    sprites.push_back({ship_.position, aim_ * 0.55f, 0.45f, Shape::dart, 0xD0F0FF, 5});
    sprites.push_back({ship_.position, {0.85f, 0}, 0.85f, Shape::ring, 0x40A0FF, shield_ * 3});
    for (const Body& shot : shots_) {
        sprites.push_back({shot.position, shot.velocity * 0.025f, 0.11f, Shape::glow, 0xFFD060, 9});
    }
    for (const auto& [position, radius] : shockwaves_) {
        sprites.push_back({position, {radius, 0}, radius, Shape::ring, 0x80C0FF, (7 - radius) * 0.5f});
    }
    draw_number(sprites, score_, arena - Vec2{1.4f, 1.9f}, 1.5f);
    progress_.read([&](int best_score) {
        draw_number(sprites, std::max(best_score, score_), arena - Vec2{1.4f, 3}, 0.4f);
    });
    const Vec2 bar = arena - Vec2{1.04f, 0.85f};
    sprites.push_back(line(bar, bar - Vec2{3.36f * shield_, 0}, 0.1f, 0x40A0FF, 2));
}

const Scene& Game::draw() {
    VISOR_ZONE_AS(zone, "Build scene");
    scene_.elapsed = time_ - scene_.time;
    scene_.time = time_;
    scene_.sector = sector_;
    scene_.reflections = std::exchange(reflections_, 0);
    scene_.bursts.swap(bursts_);
    bursts_.clear();

    scene_.sprites.clear();
    for (std::size_t flock = 0; flock < flocks.size(); ++flock) {
        const float radius = 0.6f + 0.08f * std::sin(time_ * 4);
        scene_.sprites.push_back({gates_[flock], {radius, 0}, radius, Shape::ring, flocks[flock].color, 4});
    }
    swarm_.draw(scene_.sprites);
    draw_player();
    scene_.glowing = std::min(scene_.sprites.size(), most_sprites);
    floor_.light(jobs_, scene_.sprites);
    floor_.draw(scene_.sprites);
    scene_.sprites.resize(std::min(scene_.sprites.size(), most_sprites));
    VISOR_ZONE_TEXTF(zone, "%zu sprites", scene_.sprites.size());
    return scene_;
}

}  // namespace sample
