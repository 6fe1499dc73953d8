// The same as overlay.vert and overlay.frag, which give the reasons. It is compiled on the player's machine, and
// keeps to what Wine's compiler takes: no functions of its own, no branches.

cbuffer Constants : register(b0) {
    float2 to_clip;
    float white;  // as in ColorEncoding
};

Texture2D image : register(t0);
SamplerState bilinear : register(s0);

struct Fragment {
    float4 position : SV_Position;
    float4 tint : COLOR0;
    float2 uv : TEXCOORD0;
};

Fragment vertex_main(float2 position : POSITION, float2 uv : TEXCOORD0, float4 color : COLOR0) {
    Fragment fragment;
    fragment.position = float4(position * to_clip + float2(-1.0, 1.0), 0.0, 1.0);
    fragment.tint = color;
    fragment.uv = uv;
    return fragment;
}

// TRANSFER is a Transfer of color_encoding.hpp.
float4 pixel_main(Fragment fragment) : SV_Target {
    float4 color = fragment.tint * image.Sample(bilinear, fragment.uv);
#if TRANSFER == 0
    return color;
#else
    float3 is_curved = saturate((color.rgb - 0.04045) * 1000000.0);
    float3 light = lerp(color.rgb / 12.92, pow(abs(color.rgb + 0.055) / 1.055, float3(2.4, 2.4, 2.4)), is_curved) * white;
#if TRANSFER == 1
    float lightness = dot(color.rgb, float3(0.2126, 0.7152, 0.0722));
    float2 curved = pow(max(float2(1.0 - color.a, color.a), 0.000001), float2(2.2, 2.2));
    return float4(light, lerp(1.0 - curved.x, curved.y, lightness));
#else
    float3 wide = float3(dot(light, float3(0.627404, 0.329283, 0.043313)), dot(light, float3(0.069097, 0.919540, 0.011362)),
                         dot(light, float3(0.016391, 0.088013, 0.895595)));
    float3 y = pow(max(wide, 0.000000000001), float3(2610.0, 2610.0, 2610.0) / 16384.0);
    float3 ratio = (3424.0 / 4096.0 + 2413.0 / 128.0 * y) / (1.0 + 2392.0 / 128.0 * y);
    return float4(pow(abs(ratio), float3(2523.0, 2523.0, 2523.0) / 32.0), color.a);
#endif
#endif
}
