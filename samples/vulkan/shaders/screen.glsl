// What a pass over the whole target reads and writes.
#include "constants.glsl"

layout(set = 1, binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec4 tap(vec2 offset) {
    return textureLod(source, uv + offset * stride, 0);
}
