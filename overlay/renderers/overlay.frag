#version 450

// Transfer and ColorEncoding in color_encoding.hpp.
const uint transfer_srgb = 0;
const uint transfer_linear = 1;
layout(constant_id = 0) const uint transfer = 0;
layout(constant_id = 1) const float white = 1.0;

layout(push_constant) uniform Constants {
    vec2 to_clip;
    ivec2 texture_size;
} constants;

layout(set = 0, binding = 0, std430) readonly buffer Texture {
    uint texels[];
};

layout(location = 0) in vec4 tint;
layout(location = 1) in vec2 texel;

layout(location = 0) out vec4 result;

vec4 fetch(ivec2 at) {
    at = clamp(at, ivec2(0), constants.texture_size - 1);
    return unpackUnorm4x8(texels[at.y * constants.texture_size.x + at.x]);
}

vec4 sample_bilinear() {
    // Fills, which are nearly all of the pixels, lie on a texel's centre.
    vec2 nearest = round(texel);
    if (all(lessThan(abs(texel - nearest), vec2(1.0 / 512.0)))) return fetch(ivec2(nearest));

    ivec2 corner = ivec2(floor(texel));
    vec2 weight = texel - vec2(corner);
    return mix(mix(fetch(corner), fetch(corner + ivec2(1, 0)), weight.x),
               mix(fetch(corner + ivec2(0, 1)), fetch(corner + ivec2(1, 1)), weight.x), weight.y);
}

vec3 srgb_to_linear(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

// ITU-R BT.2087, by columns.
const mat3 bt709_to_bt2020 = mat3(0.627404, 0.069097, 0.016391,
                                  0.329283, 0.919540, 0.088013,
                                  0.043313, 0.011362, 0.895595);

// SMPTE ST 2084; 1 is 10,000 nits.
vec3 linear_to_pq(vec3 c) {
    vec3 y = pow(max(c, 1e-12), vec3(2610.0 / 16384.0));
    return pow((3424.0 / 4096.0 + 2413.0 / 128.0 * y) / (1.0 + 2392.0 / 128.0 * y), vec3(2523.0 / 32.0));
}

// The theme's opacities are meant for blending sRGB values. Blended as linear light, a dark panel
// would let a bright scene glare through and light text would look bold. This opacity gives the same
// result for black over anything and for white over black, and lies between the two otherwise.
float opacity_in_linear_light(vec4 c) {
    float lightness = dot(c.rgb, vec3(0.2126, 0.7152, 0.0722));
    vec2 curved = pow(clamp(vec2(1.0 - c.a, c.a), 1e-6, 1.0), vec2(2.2));
    return mix(1.0 - curved.x, curved.y, lightness);
}

void main() {
    vec4 color = tint * sample_bilinear();
    if (transfer == transfer_srgb) {
        result = color;
    } else if (transfer == transfer_linear) {
        result = vec4(srgb_to_linear(color.rgb) * white, opacity_in_linear_light(color));
    } else {
        result = vec4(linear_to_pq(bt709_to_bt2020 * srgb_to_linear(color.rgb) * white), color.a);
    }
}
