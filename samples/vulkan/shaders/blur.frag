#version 450
#extension GL_GOOGLE_include_directive : require
#include "screen.glsl"

// Taps fall between texels, so that each averages two.
void main() {
    color = tap(vec2(0)) * 0.2 + (tap(vec2(1.45)) + tap(vec2(-1.45))) * 0.26 + (tap(vec2(3.4)) + tap(vec2(-3.4))) * 0.14;
}
