#include "samples/d3d12/quads.hpp"

#include <cmath>
#include <utility>

#include <visor/visor.hpp>

namespace sample {
namespace {

class QuadWriter {
public:
    QuadWriter(Vertex* to, Vec2 window)
        : to_(to), scale_(Vec2{2 / window.x, -2 / window.y} * pixels_per_unit(window)) {}

    void add(const Sprite& sprite) {
        const auto channel = [&](int shift) {
            return static_cast<float>(sprite.color >> shift & 255) / 255 * sprite.brightness;
        };
        const Vec2 across = Vec2{-sprite.axis.y, sprite.axis.x} * (sprite.half_width / (sprite.axis.length() + 1e-6f));
        Vertex vertex{.light = {channel(16), channel(8), channel(0)}};
        vertex.shape[static_cast<std::size_t>(sprite.shape)] = 255;
        for (const Vec2 corner : {Vec2{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}}) {
            const Vec2 place = sprite.position + sprite.axis * corner.x + across * corner.y;
            vertex.position = {place.x * scale_.x, place.y * scale_.y};
            vertex.local = corner;
            to_[end_++] = vertex;
        }
    }

    // What was added since the last call.
    VertexRange take() {
        const std::uint32_t first = std::exchange(first_, end_);
        return {first, end_ - first};
    }

private:
    Vertex* to_;
    Vec2 scale_;
    std::uint32_t first_ = 0;
    std::uint32_t end_ = 0;
};

}  // namespace

void Quads::write(const Scene& scene, Vec2 window, Vertex* to) {
    VISOR_ZONE("Write vertices");
    move_sparks(scene);
    QuadWriter writer(to, window);
    constexpr std::array<std::uint32_t, 4> clouds = {0x5030C0, 0x2050A0, 0x902870, 0x207070};
    for (std::uint32_t cloud = 0; cloud < 3; ++cloud) {
        const float angle = static_cast<float>(cloud) * 2.1f + static_cast<float>(scene.sector) + scene.time * 0.05f;
        const Vec2 centre = {std::cos(angle) * arena.x * 0.6f, std::sin(angle) * arena.y * 0.5f};
        writer.add(
            {centre, {arena.x * 0.8f, 0}, arena.y, Shape::glow, clouds[(cloud + scene.sector) % clouds.size()], 0.3f});
    }
    nebula = writer.take();
    for (const Sprite& sprite : std::span(scene.sprites).first(scene.glowing)) {
        const float radius = sprite.half_width + 0.35f;
        if (sprite.shape != Shape::ring)
            writer.add({sprite.position, {radius, 0}, radius, Shape::glow, sprite.color, sprite.brightness * 0.04f});
    }
    glow = writer.take();
    for (const Sprite& sprite : scene.sprites) {
        writer.add(sprite);
    }
    for (const Spark& spark : sparks_) {
        writer.add({spark.position, spark.velocity * 0.03f + Vec2{0.03f, 0.03f}, 0.05f, Shape::glow, spark.color,
                    spark.life * 5});
    }
    sprites = writer.take();
}

void Quads::move_sparks(const Scene& scene) {
    VISOR_ZONE("Move sparks");
    std::uniform_real_distribution<float> unit;
    for (const Burst& burst : scene.bursts) {
        for (int count = 0; count < 32 && sparks_.size() < most_sparks; ++count) {
            const float angle = unit(random_) * 6.2832f;
            const Vec2 velocity = Vec2{std::cos(angle), std::sin(angle)} * (burst.speed * unit(random_));
            sparks_.push_back({burst.position, velocity, 0.3f + unit(random_) * 0.7f, burst.color});
        }
    }
    for (Spark& spark : sparks_) {
        spark.velocity = spark.velocity * std::exp(-1.8f * scene.elapsed);
        spark.position = spark.position + spark.velocity * scene.elapsed;
        spark.life -= scene.elapsed;
    }
    std::erase_if(sparks_, [](const Spark& spark) { return spark.life <= 0; });
}

}  // namespace sample
