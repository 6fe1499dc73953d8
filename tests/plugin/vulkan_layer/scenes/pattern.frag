#version 450

layout(location = 0) out vec4 color;

// Translucent, so that no draw hides those before it.
void main() {
    color = vec4(fract(sin(gl_FragCoord.xyx * vec3(0.11, 0.07, 0.03)) * 3), 0.3);
}
