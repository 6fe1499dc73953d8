// Six vertices make a sprite.
layout(location = 0) out vec2 local;
layout(location = 1) flat out vec3 light;
layout(location = 2) flat out uint shape;

void emit(Sprite sprite) {
    uint corner = uint(gl_VertexIndex) % 6;
    local = vec2(0x16 >> corner & 1, 0x34 >> corner & 1) * 2 - 1;
    light = unpackUnorm4x8(sprite.color).bgr * sprite.brightness;
    shape = sprite.shape;
    vec2 across = vec2(-sprite.axis.y, sprite.axis.x) * sprite.half_width / (length(sprite.axis) + 1e-6);
    gl_Position = vec4((sprite.position + sprite.axis * local.x + across * local.y) * scale, 0, 1);
}
