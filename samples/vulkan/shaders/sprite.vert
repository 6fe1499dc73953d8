#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"
#include "constants.glsl"
#include "quad.glsl"

void main() {
    emit(sprites[gl_VertexIndex / 6]);
}
