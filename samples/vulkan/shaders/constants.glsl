// The push constants of every pass. They mirror Constants in pipelines.hpp.
layout(push_constant) uniform Constants {
    vec2 scale;  // from the arena to clip space
    vec2 stride; // between a filter's taps, in texture coordinates
    float time;
    float elapsed;
    uint sector;
};

// From 0 to 1.
float random(uint seed) {
    seed *= 0x9E3779B1u;
    seed = (seed ^ (seed >> 15)) * 0x85EBCA6Bu;
    return float((seed ^ (seed >> 13)) & 0xFFFFu) / 65535.0;
}
