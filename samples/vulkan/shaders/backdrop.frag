#version 450
#extension GL_GOOGLE_include_directive : require
#include "screen.glsl"

void main() {
    color = texture(source, uv);
}
