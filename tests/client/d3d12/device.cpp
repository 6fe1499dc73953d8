#include "tests/client/d3d12/device.hpp"

#include <visor/d3d12.h>

namespace visor::test {

D3D12Device::D3D12Device() {
    check_hresult(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(&handle)), "D3D12CreateDevice");
    check_hresult(handle->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&fence_)), "CreateFence");
    queue = make_queue(D3D12_COMMAND_LIST_TYPE_DIRECT);
}

ComPtr<ID3D12CommandQueue> D3D12Device::make_queue(D3D12_COMMAND_LIST_TYPE type) const {
    const D3D12_COMMAND_QUEUE_DESC description{type};
    ComPtr<ID3D12CommandQueue> made;
    check_hresult(handle->CreateCommandQueue(&description, IID_PPV_ARGS(&made)), "CreateCommandQueue");
    return made;
}

ID3D12GraphicsCommandList* D3D12Device::begin_list(D3D12_COMMAND_LIST_TYPE type) {
    auto& allocator = allocators_.emplace_back();
    auto& list = lists_.emplace_back();
    check_hresult(handle->CreateCommandAllocator(type, IID_PPV_ARGS(&allocator)), "CreateCommandAllocator");
    check_hresult(handle->CreateCommandList(0, type, allocator.Get(), nullptr, IID_PPV_ARGS(&list)),
                  "CreateCommandList");
    return list.Get();
}

void D3D12Device::wait_until_idle(ID3D12CommandQueue& waited) {
    check_hresult(waited.Signal(fence_.Get(), ++signalled_), "Signal");
    check_hresult(fence_->SetEventOnCompletion(signalled_, event_), "SetEventOnCompletion");
    VISOR_D3D12_WAIT(WaitForSingleObject(event_, INFINITE));
}

D3D12Canvas::D3D12Canvas(D3D12Device& device, DXGI_FORMAT format, UINT width, UINT height)
    : device_(device),
      footprint_{format, width, height, 1, width * (format == DXGI_FORMAT_R16G16B16A16_FLOAT ? 8 : 4)} {
    if (footprint_.RowPitch % D3D12_TEXTURE_DATA_PITCH_ALIGNMENT != 0)
        throw std::invalid_argument("rows would be padded");
    const D3D12_HEAP_PROPERTIES memory{.Type = D3D12_HEAP_TYPE_DEFAULT};
    const D3D12_RESOURCE_DESC image{
        D3D12_RESOURCE_DIMENSION_TEXTURE2D,     0, width, height, 1, 1, format, {1, 0}, D3D12_TEXTURE_LAYOUT_UNKNOWN,
        D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET};
    check_hresult(
        device.handle->CreateCommittedResource(&memory, D3D12_HEAP_FLAG_NONE, &image,
                                               D3D12_RESOURCE_STATE_RENDER_TARGET, nullptr, IID_PPV_ARGS(&image_)),
        "CreateCommittedResource");
    const D3D12_DESCRIPTOR_HEAP_DESC one{D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1};
    check_hresult(device.handle->CreateDescriptorHeap(&one, IID_PPV_ARGS(&views_)), "CreateDescriptorHeap");
    view = views_->GetCPUDescriptorHandleForHeapStart();
    device.handle->CreateRenderTargetView(image_.Get(), nullptr, view);
}

HostBuffer D3D12Canvas::read_back(ID3D12GraphicsCommandList& list) const {
    HostBuffer texels(*device_.handle.Get(), D3D12_HEAP_TYPE_READBACK, footprint_.RowPitch * footprint_.Height,
                      L"texels");
    D3D12_RESOURCE_BARRIER barrier{};
    barrier.Transition = {image_.Get(), 0, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_COPY_SOURCE};
    list.ResourceBarrier(1, &barrier);
    const D3D12_TEXTURE_COPY_LOCATION from{image_.Get(), D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
    D3D12_TEXTURE_COPY_LOCATION to{texels.resource.Get(), D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
    to.PlacedFootprint = {0, footprint_};
    list.CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
    std::swap(barrier.Transition.StateBefore, barrier.Transition.StateAfter);
    list.ResourceBarrier(1, &barrier);
    return texels;
}

}  // namespace visor::test
