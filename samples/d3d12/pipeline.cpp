#include "samples/d3d12/pipeline.hpp"

#include <d3dcompiler.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#include <visor/d3d12.h>

#include "samples/d3d12/quads.hpp"

namespace sample {
namespace {

// It has no branches, which Wine's compiler lacks.
constexpr std::string_view shader = R"(
struct Fragment {
    float4 position : SV_Position;
    float2 local : TEXCOORD0;
    float3 light : COLOR0;
    float4 shape : COLOR1;
};

Fragment vertex_main(float2 position : POSITION, float2 local : TEXCOORD0, float3 light : COLOR0, float4 shape : COLOR1) {
    Fragment fragment;
    fragment.position = float4(position, 0.0, 1.0);
    fragment.local = local;
    fragment.light = light;
    fragment.shape = shape;
    return fragment;
}

float4 pixel_main(Fragment fragment) : SV_Target {
    float2 local = fragment.local;
    float side = abs(local.y);
    float square = dot(local, local);
    float dart = min(0.5 - local.x * 0.5 - side, local.x + 0.45 + side * 0.55) * 4.0;
    float4 covers = saturate(float4(1.0 - side, 1.0 - square, dart, 1.0 - abs(square - 0.81) * 5.5));
    float3 lit = fragment.light * dot(covers, fragment.shape);
    return float4(lit * 0.6 + dot(lit, float3(0.05, 0.05, 0.05)), 0.0);  // the brightest turn white
})";

ComPtr<ID3DBlob> compile(const char* entry, const char* profile) {
    ComPtr<ID3DBlob> code;
    check(VISOR_D3D12_COMPILE(D3DCompile(shader.data(), shader.size(), nullptr, nullptr, nullptr, entry, profile, 0, 0,
                                         &code, nullptr)),
          "compile a shader");
    return code;
}

}  // namespace

void check(HRESULT result, const char* what) {
    if (SUCCEEDED(result)) return;
    std::array<char, 16> code;
    std::snprintf(code.data(), code.size(), "%#lx", result);
    throw std::runtime_error(std::string("cannot ") + what + ": error " + code.data());
}

Pipeline::Pipeline(ID3D12Device* device) {
    const D3D12_ROOT_SIGNATURE_DESC empty{.Flags = D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};
    ComPtr<ID3DBlob> bytes;
    check(D3D12SerializeRootSignature(&empty, D3D_ROOT_SIGNATURE_VERSION_1, &bytes, nullptr), "write a root signature");
    check(device->CreateRootSignature(0, bytes->GetBufferPointer(), bytes->GetBufferSize(), IID_PPV_ARGS(&root)),
          "make a root signature");

    const ComPtr<ID3DBlob> vertex_shader = compile("vertex_main", "vs_5_0");
    const ComPtr<ID3DBlob> pixel_shader = compile("pixel_main", "ps_5_0");
    const D3D12_INPUT_ELEMENT_DESC inputs[] = {{"POSITION", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(Vertex, position)},
                                               {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(Vertex, local)},
                                               {"COLOR", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, light)},
                                               {"COLOR", 1, DXGI_FORMAT_R8G8B8A8_UNORM, 0, offsetof(Vertex, shape)}};
    const D3D12_RENDER_TARGET_BLEND_DESC add{TRUE,
                                             FALSE,
                                             D3D12_BLEND_ONE,
                                             D3D12_BLEND_ONE,
                                             D3D12_BLEND_OP_ADD,
                                             D3D12_BLEND_ONE,
                                             D3D12_BLEND_ONE,
                                             D3D12_BLEND_OP_ADD,
                                             D3D12_LOGIC_OP_NOOP,
                                             D3D12_COLOR_WRITE_ENABLE_ALL};
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC description{
        .pRootSignature = root.Get(),
        .VS = {vertex_shader->GetBufferPointer(), vertex_shader->GetBufferSize()},
        .PS = {pixel_shader->GetBufferPointer(), pixel_shader->GetBufferSize()},
        .BlendState = {.RenderTarget = {add}},
        .SampleMask = UINT_MAX,
        .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                            .CullMode = D3D12_CULL_MODE_NONE,
                            .DepthClipEnable = TRUE},
        .InputLayout = {inputs, 4},
        .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
        .NumRenderTargets = 1,
        .RTVFormats = {window_format},
        .SampleDesc = {1, 0}};
    check(VISOR_D3D12_COMPILE(device->CreateGraphicsPipelineState(&description, IID_PPV_ARGS(&state))),
          "make a pipeline");
}

}  // namespace sample
