#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"
#include "constants.glsl"
#include "quad.glsl"

// Larger and softer than the sprite itself, which would fall between the small target's pixels.
void main() {
    Sprite sprite = sprites[gl_VertexIndex / 6];
    if (sprite.shape != shape_ring) {
        sprite.axis += normalize(sprite.axis + 1e-6) * 0.15;
        sprite.half_width += 0.2;
        sprite.shape = shape_glow;
    }
    sprite.brightness *= 0.22;
    emit(sprite);
}
