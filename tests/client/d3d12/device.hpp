// A real device with no window. Failures throw.
#pragma once

#include <vector>

#include "client/d3d12/com.hpp"

namespace visor::test {

class D3D12Device {
public:
    D3D12Device();
    ~D3D12Device() { CloseHandle(event_); }
    D3D12Device(const D3D12Device&) = delete;
    D3D12Device& operator=(const D3D12Device&) = delete;

    ComPtr<ID3D12CommandQueue> make_queue(D3D12_COMMAND_LIST_TYPE type) const;
    // It is open, and lasts as long as the device.
    ID3D12GraphicsCommandList* begin_list(D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT);
    void wait_until_idle(ID3D12CommandQueue& waited);

    ComPtr<ID3D12Device> handle;
    ComPtr<ID3D12CommandQueue> queue;

private:
    std::vector<ComPtr<ID3D12CommandAllocator>> allocators_;
    std::vector<ComPtr<ID3D12GraphicsCommandList>> lists_;
    ComPtr<ID3D12Fence> fence_;
    std::uint64_t signalled_ = 0;
    HANDLE event_ = CreateEventW(nullptr, FALSE, FALSE, nullptr);
};

// A render target, and a way to read it.
class D3D12Canvas {
public:
    D3D12Canvas(D3D12Device& device, DXGI_FORMAT format, UINT width, UINT height);

    // Returns where the texels will be once the list has run. Rows have no padding.
    HostBuffer read_back(ID3D12GraphicsCommandList& list) const;

    D3D12_CPU_DESCRIPTOR_HANDLE view{};

private:
    D3D12Device& device_;
    D3D12_SUBRESOURCE_FOOTPRINT footprint_;
    ComPtr<ID3D12Resource> image_;
    ComPtr<ID3D12DescriptorHeap> views_;
};

}  // namespace visor::test
