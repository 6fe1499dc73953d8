// What the timer and the renderer both need around Direct3D 12. Failures throw std::runtime_error.
#pragma once

#include <d3d12.h>
#include <wrl/client.h>

#include "client/windows.hpp"

#undef small  // a macro of COM's

namespace visor {

using Microsoft::WRL::ComPtr;

void check_hresult(HRESULT result, const char* call);

// Opens the DLL for good. Visor links none of Direct3D's, so that it loads where they are missing.
void* direct3d_function(const wchar_t* library, const char* name);

// In an upload heap, for the CPU to write, or in a readback heap. It stays mapped.
struct HostBuffer {
    HostBuffer() = default;
    HostBuffer(ID3D12Device& device, D3D12_HEAP_TYPE heap, std::size_t bytes, const wchar_t* name);

    ComPtr<ID3D12Resource> resource;
    std::byte* data = nullptr;
    std::size_t size = 0;
};

}  // namespace visor
