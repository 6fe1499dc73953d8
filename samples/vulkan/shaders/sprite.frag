#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

layout(location = 0) in vec2 local;
layout(location = 1) flat in vec3 light;
layout(location = 2) flat in uint shape;
layout(location = 0) out vec4 color;

void main() {
    float side = abs(local.y);
    float cover = 1 - side;
    if (shape == shape_glow) cover = 1 - dot(local, local);
    if (shape == shape_dart) cover = min(0.5 - local.x * 0.5 - side, local.x + 0.45 + side * 0.55) * 4;
    if (shape == shape_ring) cover = 1 - abs(length(local) - 0.9) * 10;
    cover = clamp(cover, 0, 1);
    vec3 lit = light * cover;
    color = vec4(lit * 0.6 + dot(lit, vec3(0.05)), 0);  // the brightest turn white
}
