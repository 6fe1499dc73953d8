#include "overlay/renderers/d3d12_renderer.hpp"

#include "overlay/renderers/draw_data.hpp"

namespace visor {

D3D12Renderer::D3D12Renderer(ID3D12Device& device, const D3D12Target& target)
    : device_(device),
      target_(target),
      root_(make_root_signature(device)),
      descriptors_(device),
      frames_(target.frames_in_flight) {}

void D3D12Renderer::set_target(const D3D12Target& target) {
    if (target.format != target_.format || target.color_space != target_.color_space ||
        target.samples != target_.samples) {
        pipeline_ = nullptr;
    }
    frames_.set_count(target.frames_in_flight);
    target_ = target;
}

bool D3D12Renderer::draw(ID3D12GraphicsCommandList& list, D3D12_CPU_DESCRIPTOR_HANDLE view, const ImDrawData& data,
                         std::uint64_t serial) {
    if (data.Textures) mirror(*data.Textures);
    if (!has_pixels(data)) return false;
    if (!pipeline_) pipeline_ = make_pipeline(device_, *root_.Get(), target_);
    Frame& frame = frame_for(data, serial);
    frames_.use(frame);

    for (const auto& texture : textures_) {
        texture->record_uploads(list, frame.uploads);
    }
    list.OMSetRenderTargets(1, &view, FALSE, nullptr);
    bind(list, data, frame);
    const D3D12Texture* bound = nullptr;
    for_each_draw(data, [&](const IndexedDraw& draw) {
        const D3D12Texture* texture = find_texture(textures_, draw.texture);
        if (!texture) return;
        if (texture != bound) list.SetGraphicsRootDescriptorTable(texture_parameter, texture->view());
        bound = texture;
        const D3D12_RECT scissor{draw.left, draw.top, draw.right, draw.bottom};
        list.RSSetScissorRects(1, &scissor);
        list.DrawIndexedInstanced(draw.indices, 1, draw.first_index, draw.first_vertex, 0);
    });
    return true;
}

void D3D12Renderer::mirror(const ImVector<ImTextureData*>& sources) {
    const auto create = [this](const ImTextureData& source) {
        return std::make_shared<D3D12Texture>(device_, descriptors_, source);
    };
    // One rectangle around all the changes, since each takes a buffer.
    mirror_textures(sources, textures_, create, [this](D3D12Texture& copy, const ImTextureData& source) {
        copy.stage(device_, source, source.UpdateRect);
    });
}

D3D12Renderer::Frame& D3D12Renderer::frame_for(const ImDrawData& data, std::uint64_t serial) {
    Frame* const same = frames_.find([&](const Frame& earlier) {
        return serial != 0 && earlier.serial == serial && earlier.pipeline.Get() == pipeline_.Get() &&
               earlier.textures == textures_;
    });
    if (same) return *same;
    Frame& frame = frames_.free_frame();
    frame.serial = 0;
    if (frame.geometry.size < geometry_bytes(data)) {
        frame.geometry = {device_, D3D12_HEAP_TYPE_UPLOAD, geometry_capacity(data), L"Visor geometry"};
    }
    write_geometry(data, frame.geometry.data);
    frame.serial = serial;
    frame.pipeline = pipeline_;
    frame.textures = textures_;
    frame.uploads.clear();
    return frame;
}

void D3D12Renderer::bind(ID3D12GraphicsCommandList& list, const ImDrawData& data, const Frame& frame) const {
    const D3D12_GPU_VIRTUAL_ADDRESS start = frame.geometry.resource->GetGPUVirtualAddress();
    const auto split = static_cast<UINT>(vertex_bytes(data));
    const D3D12_VERTEX_BUFFER_VIEW vertices{start, split, sizeof(ImDrawVert)};
    const D3D12_INDEX_BUFFER_VIEW indices{start + split, static_cast<UINT>(geometry_bytes(data)) - split,
                                          sizeof(ImDrawIdx) == 2 ? DXGI_FORMAT_R16_UINT : DXGI_FORMAT_R32_UINT};
    const D3D12_VIEWPORT viewport{0, 0, data.DisplaySize.x, data.DisplaySize.y, 0, 1};
    const RootConstants constants{{2 / data.DisplaySize.x, -2 / data.DisplaySize.y}, color_encoding(target_).white};
    list.SetDescriptorHeaps(1, descriptors_.heap.GetAddressOf());
    list.SetGraphicsRootSignature(root_.Get());
    list.SetPipelineState(frame.pipeline.Get());
    list.SetGraphicsRoot32BitConstants(RootConstants::parameter, sizeof constants / 4, &constants, 0);
    list.RSSetViewports(1, &viewport);
    list.IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    list.IASetVertexBuffers(0, 1, &vertices);
    list.IASetIndexBuffer(&indices);
}

}  // namespace visor
