// The device's copies of Dear ImGui's textures, and the overlay's own descriptor heap.
#pragma once

#include "client/d3d12/com.hpp"
#include "overlay/renderers/texture_copies.hpp"

namespace visor {

// Failures throw std::runtime_error, here and below.
struct TextureDescriptors {
    explicit TextureDescriptors(ID3D12Device& device);

    ComPtr<ID3D12DescriptorHeap> heap;
    UINT step;
    std::vector<UINT> free;
};

// Between uploads it is a pixel shader's resource.
class D3D12Texture {
public:
    D3D12Texture(ID3D12Device& device, TextureDescriptors& descriptors, const ImTextureData& source);
    ~D3D12Texture() { descriptors_.free.push_back(index_); }
    D3D12Texture(const D3D12Texture&) = delete;
    D3D12Texture& operator=(const D3D12Texture&) = delete;

    // Copies the area's texels for the next record_uploads().
    void stage(ID3D12Device& device, const ImTextureData& source, ImTextureRect area);
    // Adds the buffers that the commands read to `in_use`.
    void record_uploads(ID3D12GraphicsCommandList& list, std::vector<HostBuffer>& in_use);

    D3D12_GPU_DESCRIPTOR_HANDLE view() const;

    ImTextureID id = ImTextureID_Invalid;

private:
    struct Staged {
        ImTextureRect area;
        UINT pitch;
        HostBuffer texels;
    };

    TextureDescriptors& descriptors_;
    UINT index_ = 0;
    ComPtr<ID3D12Resource> image_;
    std::vector<Staged> staged_;
};

}  // namespace visor
