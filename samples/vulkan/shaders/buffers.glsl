// These mirror game/scene.hpp and vulkan/frames.hpp.
const uint shape_line = 0, shape_glow = 1, shape_dart = 2, shape_ring = 3;

struct Sprite {
    vec2 position;
    vec2 axis;
    float half_width;
    uint shape;
    uint color;
    float brightness;
};

struct Burst {
    vec2 position;
    float speed;
    uint color;
};

struct Spark {
    vec2 position;
    vec2 velocity;
    float life;
    uint color;
};

layout(set = 0, binding = 0) readonly buffer Upload {
    Burst bursts[48];
    Sprite sprites[];
};
