// Records Dear ImGui's draw data into a command list that someone else executes. It never waits.
#pragma once

#include "overlay/renderers/d3d12_pipeline.hpp"
#include "overlay/renderers/d3d12_textures.hpp"
#include "overlay/renderers/frames_in_flight.hpp"

namespace visor {

// One thread at a time. A failed call throws std::runtime_error, with nothing recorded.
// When it is destroyed, none of its draws may be in flight.
class D3D12Renderer {
public:
    // `device` must outlive it.
    D3D12Renderer(ID3D12Device& device, const D3D12Target& target);

    // Earlier draws may be in flight.
    void set_target(const D3D12Target& target);

    // As VulkanRenderer::draw. The list must then be executed, since it may upload textures.
    bool draw(ID3D12GraphicsCommandList& list, D3D12_CPU_DESCRIPTOR_HANDLE view, const ImDrawData& data,
              std::uint64_t serial = 0);

private:
    // All that one draw's commands refer to.
    struct Frame {
        std::uint64_t free_from = 0;
        HostBuffer geometry;
        std::uint64_t serial = 0;
        ComPtr<ID3D12PipelineState> pipeline;
        TextureCopies<D3D12Texture> textures;
        std::vector<HostBuffer> uploads;
    };

    void mirror(const ImVector<ImTextureData*>& sources);
    Frame& frame_for(const ImDrawData& data, std::uint64_t serial);
    void bind(ID3D12GraphicsCommandList& list, const ImDrawData& data, const Frame& frame) const;

    ID3D12Device& device_;
    D3D12Target target_;
    ComPtr<ID3D12RootSignature> root_;
    ComPtr<ID3D12PipelineState> pipeline_;
    TextureDescriptors descriptors_;
    TextureCopies<D3D12Texture> textures_;
    FramesInFlight<Frame> frames_;
};

}  // namespace visor
