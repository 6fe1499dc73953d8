#version 450
#extension GL_GOOGLE_include_directive : require
#include "screen.glsl"

// The source is the blurred light of the sprites.
void main() {
    vec2 point = (uv * 2 - 1) / scale * 0.13 + float(sector) * 3.7;
    for (float octave = 1; octave < 6; octave *= 1.7) {
        point += sin(point.yx * octave * 1.3 + time * 0.07 + octave) * 0.6 / octave;
    }
    float cloud = 0.5 + 0.25 * (sin(point.x * 1.9) + sin(point.y * 2.3));
    vec3 tint = 0.55 + 0.45 * cos(point.x * 0.6 + float(sector) * 2 + vec3(2.4, 3.6, 0.3));
    vec3 sky = tint * vec3(0.7, 0.5, 1) * (cloud * cloud * 0.24 + 0.03);
    color = vec4(sky + tap(vec2(0)).rgb * 0.8, 1);
}
