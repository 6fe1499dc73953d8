#include "overlay/renderers/d3d12_textures.hpp"

#include <numeric>
#include <stdexcept>

namespace visor {
namespace {

// The font and a frame's picture, each of which may be new in every one of 64 frames in flight.
constexpr UINT most_textures = 256;
constexpr DXGI_FORMAT texel_format = DXGI_FORMAT_R8G8B8A8_UNORM;
constexpr D3D12_RESOURCE_STATES sampled_state = D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE;

void change_state(ID3D12GraphicsCommandList& list, ID3D12Resource* image, D3D12_RESOURCE_STATES from,
                  D3D12_RESOURCE_STATES to) {
    D3D12_RESOURCE_BARRIER barrier{};
    barrier.Transition = {image, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, from, to};
    list.ResourceBarrier(1, &barrier);
}

}  // namespace

TextureDescriptors::TextureDescriptors(ID3D12Device& device)
    : step(device.GetDescriptorHandleIncrementSize(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV)), free(most_textures) {
    const D3D12_DESCRIPTOR_HEAP_DESC description{D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, most_textures,
                                                 D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE};
    check_hresult(device.CreateDescriptorHeap(&description, IID_PPV_ARGS(&heap)), "CreateDescriptorHeap");
    heap->SetName(L"Visor overlay");
    std::iota(free.rbegin(), free.rend(), 0);
}

D3D12Texture::D3D12Texture(ID3D12Device& device, TextureDescriptors& descriptors, const ImTextureData& source)
    : descriptors_(descriptors) {
    if (descriptors.free.empty()) throw std::runtime_error("its descriptor heap is full");
    const D3D12_HEAP_PROPERTIES memory{.Type = D3D12_HEAP_TYPE_DEFAULT};
    const D3D12_RESOURCE_DESC description{.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                                          .Width = static_cast<UINT64>(source.Width),
                                          .Height = static_cast<UINT>(source.Height),
                                          .DepthOrArraySize = 1,
                                          .MipLevels = 1,
                                          .Format = texel_format,
                                          .SampleDesc = {1, 0}};
    check_hresult(device.CreateCommittedResource(&memory, D3D12_HEAP_FLAG_NONE, &description, sampled_state, nullptr,
                                                 IID_PPV_ARGS(&image_)),
                  "CreateCommittedResource");
    image_->SetName(L"Visor overlay");
    stage(device, source, whole_of(source));

    index_ = descriptors.free.back();
    descriptors.free.pop_back();
    const SIZE_T first = descriptors.heap->GetCPUDescriptorHandleForHeapStart().ptr;
    device.CreateShaderResourceView(image_.Get(), nullptr, {first + index_ * descriptors.step});
}

void D3D12Texture::stage(ID3D12Device& device, const ImTextureData& source, ImTextureRect area) {
    if (area.w == 0 || area.h == 0) return;
    constexpr UINT alignment = D3D12_TEXTURE_DATA_PITCH_ALIGNMENT;
    const UINT pitch = (4 * area.w + alignment - 1) / alignment * alignment;
    HostBuffer texels(device, D3D12_HEAP_TYPE_UPLOAD, pitch * area.h, L"Visor texels");
    copy_texels(source, area, reinterpret_cast<ImU32*>(texels.data), pitch / 4);
    staged_.push_back({area, pitch, std::move(texels)});
}

void D3D12Texture::record_uploads(ID3D12GraphicsCommandList& list, std::vector<HostBuffer>& in_use) {
    if (staged_.empty()) return;
    change_state(list, image_.Get(), sampled_state, D3D12_RESOURCE_STATE_COPY_DEST);
    for (const auto& [area, pitch, texels] : staged_) {
        const D3D12_TEXTURE_COPY_LOCATION to{image_.Get(), D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
        D3D12_TEXTURE_COPY_LOCATION from{texels.resource.Get(), D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
        from.PlacedFootprint = {0, {texel_format, area.w, area.h, 1, pitch}};
        list.CopyTextureRegion(&to, area.x, area.y, 0, &from, nullptr);
        in_use.push_back(texels);
    }
    change_state(list, image_.Get(), D3D12_RESOURCE_STATE_COPY_DEST, sampled_state);
    staged_.clear();
}

D3D12_GPU_DESCRIPTOR_HANDLE D3D12Texture::view() const {
    return {descriptors_.heap->GetGPUDescriptorHandleForHeapStart().ptr + index_ * descriptors_.step};
}

}  // namespace visor
