#include "client/d3d12/com.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace visor {

void check_hresult(HRESULT result, const char* call) {
    if (SUCCEEDED(result)) return;
    if (result == DXGI_ERROR_DEVICE_REMOVED) throw std::runtime_error("the device was removed");
    throw std::runtime_error(fmt::format("{} failed with {:#010x}", call, static_cast<std::uint32_t>(result)));
}

void* direct3d_function(const wchar_t* library, const char* name) {
    void* const function = function_in<void*>(LoadLibraryExW(library, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS), name);
    if (function == nullptr) throw std::runtime_error(fmt::format("{} of {} is missing", name, narrow_of(library)));
    return function;
}

HostBuffer::HostBuffer(ID3D12Device& device, D3D12_HEAP_TYPE heap, std::size_t bytes, const wchar_t* name)
    : size(bytes) {
    const bool is_read = heap == D3D12_HEAP_TYPE_READBACK;
    const D3D12_HEAP_PROPERTIES properties{.Type = heap};
    const D3D12_RESOURCE_DESC buffer{.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                     .Width = bytes,
                                     .Height = 1,
                                     .DepthOrArraySize = 1,
                                     .MipLevels = 1,
                                     .SampleDesc = {1, 0},
                                     .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
    const D3D12_RESOURCE_STATES state = is_read ? D3D12_RESOURCE_STATE_COPY_DEST : D3D12_RESOURCE_STATE_GENERIC_READ;
    check_hresult(device.CreateCommittedResource(&properties, D3D12_HEAP_FLAG_NONE, &buffer, state, nullptr,
                                                 IID_PPV_ARGS(&resource)),
                  "CreateCommittedResource");
    resource->SetName(name);
    const D3D12_RANGE read{0, is_read ? bytes : 0};
    check_hresult(resource->Map(0, &read, reinterpret_cast<void**>(&data)), "Map");
}

}  // namespace visor
