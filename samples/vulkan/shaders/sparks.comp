#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"
#include "constants.glsl"

// A workgroup owns the sparks of one burst, and starts them again when its slot has a new one.
layout(local_size_x = 32) in;
layout(set = 0, binding = 1) buffer Sparks { Spark sparks[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    Spark spark = sparks[index];
    Burst burst = bursts[gl_WorkGroupID.x];
    if (burst.speed > 0) {
        uint seed = index * 3 + floatBitsToUint(time);
        float angle = random(seed) * 6.2832;
        vec2 velocity = vec2(cos(angle), sin(angle)) * burst.speed * random(seed + 1);
        spark = Spark(burst.position, velocity, 0.3 + random(seed + 2) * 0.7, burst.color);
    }
    vec2 wind = sin(spark.position.yx * 0.9 + time) * 5;
    spark.velocity += (wind - spark.velocity * 1.8) * elapsed;
    spark.position += spark.velocity * elapsed;
    spark.life = max(spark.life - elapsed, 0);
    sparks[index] = spark;
}
