#include "overlay/renderers/d3d12_pipeline.hpp"

#include <d3dcompiler.h>

#include <stdexcept>

#include <imgui.h>

namespace visor {
namespace {

constexpr std::string_view hlsl =
#include "overlay.hlsl.inc"
    ;

ComPtr<ID3DBlob> compile_hlsl(const char* entry, const char* profile, Transfer transfer) {
    // A part of Windows 10.
    const auto compile = reinterpret_cast<pD3DCompile>(direct3d_function(L"d3dcompiler_47.dll", "D3DCompile"));
    const std::string number = std::to_string(static_cast<std::uint32_t>(transfer));
    const D3D_SHADER_MACRO macros[] = {{"TRANSFER", number.c_str()}, {}};
    ComPtr<ID3DBlob> code;
    ComPtr<ID3DBlob> errors;
    const HRESULT result =
        compile(hlsl.data(), hlsl.size(), "overlay.hlsl", macros, nullptr, entry, profile, 0, 0, &code, &errors);
    if (FAILED(result) && errors) {
        throw std::runtime_error(
            std::string(static_cast<const char*>(errors->GetBufferPointer()), errors->GetBufferSize()));
    }
    check_hresult(result, "D3DCompile");
    return code;
}

}  // namespace

ColorEncoding color_encoding(const D3D12Target& target) {
    if (target.color_space == DXGI_COLOR_SPACE_RGB_FULL_G2084_NONE_P2020) return hdr10_encoding(target.white_nits);
    if (target.color_space == DXGI_COLOR_SPACE_RGB_FULL_G10_NONE_P709) return scrgb_encoding(target.white_nits);
    const bool encodes = target.format == DXGI_FORMAT_R8G8B8A8_UNORM_SRGB ||
                         target.format == DXGI_FORMAT_B8G8R8A8_UNORM_SRGB ||
                         target.format == DXGI_FORMAT_B8G8R8X8_UNORM_SRGB;
    return {encodes ? Transfer::linear : Transfer::srgb};
}

ComPtr<ID3D12RootSignature> make_root_signature(ID3D12Device& device) {
    const D3D12_DESCRIPTOR_RANGE one_texture{D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1};
    D3D12_ROOT_PARAMETER parameters[2]{};
    parameters[RootConstants::parameter].ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
    parameters[RootConstants::parameter].Constants = {0, 0, sizeof(RootConstants) / 4};
    parameters[texture_parameter].ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
    parameters[texture_parameter].DescriptorTable = {1, &one_texture};
    parameters[texture_parameter].ShaderVisibility = D3D12_SHADER_VISIBILITY_PIXEL;
    const D3D12_STATIC_SAMPLER_DESC bilinear{.Filter = D3D12_FILTER_MIN_MAG_MIP_LINEAR,
                                             .AddressU = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
                                             .AddressV = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
                                             .AddressW = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
                                             .ComparisonFunc = D3D12_COMPARISON_FUNC_NEVER,
                                             .ShaderVisibility = D3D12_SHADER_VISIBILITY_PIXEL};
    const D3D12_ROOT_SIGNATURE_DESC description{2, parameters, 1, &bilinear,
                                                D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};
    const auto serialize = reinterpret_cast<decltype(&D3D12SerializeRootSignature)>(
        direct3d_function(L"d3d12.dll", "D3D12SerializeRootSignature"));
    ComPtr<ID3DBlob> bytes;
    check_hresult(serialize(&description, D3D_ROOT_SIGNATURE_VERSION_1, &bytes, nullptr),
                  "D3D12SerializeRootSignature");
    ComPtr<ID3D12RootSignature> root;
    check_hresult(device.CreateRootSignature(0, bytes->GetBufferPointer(), bytes->GetBufferSize(), IID_PPV_ARGS(&root)),
                  "CreateRootSignature");
    return root;
}

ComPtr<ID3D12PipelineState> make_pipeline(ID3D12Device& device, ID3D12RootSignature& root, const D3D12Target& target) {
    const Transfer transfer = color_encoding(target).transfer;
    const ComPtr<ID3DBlob> vertex_shader = compile_hlsl("vertex_main", "vs_5_0", transfer);
    const ComPtr<ID3DBlob> pixel_shader = compile_hlsl("pixel_main", "ps_5_0", transfer);
    const D3D12_INPUT_ELEMENT_DESC inputs[] = {{"POSITION", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(ImDrawVert, pos)},
                                               {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(ImDrawVert, uv)},
                                               {"COLOR", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 0, offsetof(ImDrawVert, col)}};
    const D3D12_RENDER_TARGET_BLEND_DESC blend{.BlendEnable = TRUE,
                                               .SrcBlend = D3D12_BLEND_SRC_ALPHA,
                                               .DestBlend = D3D12_BLEND_INV_SRC_ALPHA,
                                               .BlendOp = D3D12_BLEND_OP_ADD,
                                               .SrcBlendAlpha = D3D12_BLEND_ONE,
                                               .DestBlendAlpha = D3D12_BLEND_INV_SRC_ALPHA,
                                               .BlendOpAlpha = D3D12_BLEND_OP_ADD,
                                               .LogicOp = D3D12_LOGIC_OP_NOOP,
                                               .RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL};
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC description{
        .pRootSignature = &root,
        .VS = {vertex_shader->GetBufferPointer(), vertex_shader->GetBufferSize()},
        .PS = {pixel_shader->GetBufferPointer(), pixel_shader->GetBufferSize()},
        .BlendState = {.RenderTarget = {blend}},
        .SampleMask = UINT_MAX,
        .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                            .CullMode = D3D12_CULL_MODE_NONE,
                            .DepthClipEnable = TRUE},
        .InputLayout = {inputs, 3},
        .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
        .NumRenderTargets = 1,
        .RTVFormats = {target.format},
        .SampleDesc = {target.samples, 0}};
    ComPtr<ID3D12PipelineState> pipeline;
    check_hresult(device.CreateGraphicsPipelineState(&description, IID_PPV_ARGS(&pipeline)),
                  "CreateGraphicsPipelineState");
    pipeline->SetName(L"Visor overlay");
    return pipeline;
}

}  // namespace visor
