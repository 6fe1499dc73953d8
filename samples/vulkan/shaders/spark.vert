#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"
#include "constants.glsl"
#include "quad.glsl"

layout(set = 0, binding = 1) readonly buffer Sparks { Spark sparks[]; };

void main() {
    Spark spark = sparks[gl_VertexIndex / 6];
    vec2 axis = spark.life > 0 ? spark.velocity * 0.03 + 0.03 : vec2(0);
    emit(Sprite(spark.position, axis, 0.05, shape_glow, spark.color, spark.life * 5));
}
