#version 450

// Matches DrawConstants in vulkan_pipeline.hpp.
layout(push_constant) uniform Constants {
    vec2 to_clip;
    ivec2 texture_size;
} constants;

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;

layout(location = 0) out vec4 tint;
layout(location = 1) out vec2 texel;  // whole numbers are texel centres

void main() {
    tint = color;
    texel = uv * vec2(constants.texture_size) - 0.5;
    gl_Position = vec4(position * constants.to_clip - 1.0, 0.0, 1.0);
}
