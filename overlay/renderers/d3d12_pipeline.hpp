// The overlay's root signature and pipeline on Direct3D 12. Failures throw std::runtime_error.
#pragma once

#include <dxgicommon.h>

#include "client/d3d12/com.hpp"
#include "overlay/renderers/color_encoding.hpp"

namespace visor {

struct D3D12Target {
    DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
    DXGI_COLOR_SPACE_TYPE color_space = DXGI_COLOR_SPACE_RGB_FULL_G22_NONE_P709;
    std::uint32_t samples = 1;
    std::uint32_t frames_in_flight = 8;
    float white_nits = 203;
};

// A colour space other than HDR10 and scRGB is taken for sRGB.
ColorEncoding color_encoding(const D3D12Target& target);

// The root signature's two parameters.
struct RootConstants {
    static constexpr UINT parameter = 0;

    float to_clip[2];
    float white;
};
constexpr UINT texture_parameter = 1;

ComPtr<ID3D12RootSignature> make_root_signature(ID3D12Device& device);
ComPtr<ID3D12PipelineState> make_pipeline(ID3D12Device& device, ID3D12RootSignature& root, const D3D12Target& target);

}  // namespace visor
