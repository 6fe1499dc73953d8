// The one pipeline, which adds the light of sprites to the picture.
#pragma once

#include <d3d12.h>
#include <wrl/client.h>

namespace sample {

using Microsoft::WRL::ComPtr;

// Throws "cannot WHAT" on a failure.
void check(HRESULT result, const char* what);

constexpr DXGI_FORMAT window_format = DXGI_FORMAT_R8G8B8A8_UNORM;

struct Pipeline {
    explicit Pipeline(ID3D12Device* device);

    ComPtr<ID3D12RootSignature> root;
    ComPtr<ID3D12PipelineState> state;
};

}  // namespace sample
