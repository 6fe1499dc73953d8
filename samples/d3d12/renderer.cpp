#include "samples/d3d12/renderer.hpp"

#include <visor/d3d12.hpp>

#include "samples/game/categories.hpp"

namespace sample {
namespace {

constexpr UINT vertex_buffer_bytes = Quads::most_vertices * sizeof(Vertex);

ComPtr<ID3D12Device> make_device() {
    ComPtr<ID3D12Device> device;
    check(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(&device)), "find a Direct3D 12 device");
    return device;
}

void change_state(ID3D12GraphicsCommandList* list, ID3D12Resource* resource, D3D12_RESOURCE_STATES from,
                  D3D12_RESOURCE_STATES to) {
    D3D12_RESOURCE_BARRIER barrier{};
    barrier.Transition = {resource, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, from, to};
    list->ResourceBarrier(1, &barrier);
}

}  // namespace

Renderer::Renderer(HWND window, bool vsync) : vsync_(vsync), device_(make_device()), pipeline_(device_.Get()) {
    const D3D12_COMMAND_QUEUE_DESC direct{};
    check(device_->CreateCommandQueue(&direct, IID_PPV_ARGS(&queue_)), "make a queue");
    check(device_->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&fence_)), "make a fence");
    make_swapchain(window);
    for (Frame& frame : frames_) {
        prepare(frame);
    }
    start_visor();
}

void Renderer::start_visor() {
    visor_ = VISOR_D3D12_CREATE(device_.Get(), nullptr);
    gpu_ = VISOR_D3D12_QUEUE(visor_, queue_.Get(), "Graphics");
    const VisorD3D12Target target = VISOR_D3D12_TARGET(window_format);
    overlay_ = VISOR_D3D12_OVERLAY_CREATE(visor_, &target);
}

Renderer::~Renderer() {
    wait_for(submitted_);
    VISOR_D3D12_OVERLAY_DESTROY(overlay_);
    VISOR_D3D12_DESTROY(visor_);
    CloseHandle(fence_event_);
}

void Renderer::make_swapchain(HWND window) {
    const auto count = static_cast<UINT>(frames_.size());
    ComPtr<IDXGIFactory2> factory;
    check(CreateDXGIFactory1(IID_PPV_ARGS(&factory)), "reach DXGI");
    const DXGI_SWAP_CHAIN_DESC1 description{.Format = window_format,
                                            .SampleDesc = {1, 0},
                                            .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                            .BufferCount = count,
                                            .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
    ComPtr<IDXGISwapChain1> swapchain;
    check(factory->CreateSwapChainForHwnd(queue_.Get(), window, &description, nullptr, nullptr, &swapchain),
          "make a swap chain");
    check(swapchain.As(&swapchain_), "use a swap chain");
    const D3D12_DESCRIPTOR_HEAP_DESC views{D3D12_DESCRIPTOR_HEAP_TYPE_RTV, count};
    check(device_->CreateDescriptorHeap(&views, IID_PPV_ARGS(&views_)), "make a descriptor heap");
}

void Renderer::prepare(Frame& frame) {
    constexpr D3D12_COMMAND_LIST_TYPE direct = D3D12_COMMAND_LIST_TYPE_DIRECT;
    check(device_->CreateCommandAllocator(direct, IID_PPV_ARGS(&frame.allocator)), "make a command allocator");
    check(device_->CreateCommandList(0, direct, frame.allocator.Get(), nullptr, IID_PPV_ARGS(&frame.list)),
          "make a command list");
    check(frame.list->Close(), "close a command list");
    const D3D12_HEAP_PROPERTIES upload{.Type = D3D12_HEAP_TYPE_UPLOAD};
    const D3D12_RESOURCE_DESC buffer{
        D3D12_RESOURCE_DIMENSION_BUFFER, 0, vertex_buffer_bytes, 1, 1, 1, DXGI_FORMAT_UNKNOWN, {1, 0},
        D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
    check(device_->CreateCommittedResource(&upload, D3D12_HEAP_FLAG_NONE, &buffer, D3D12_RESOURCE_STATE_GENERIC_READ,
                                           nullptr, IID_PPV_ARGS(&frame.vertices)),
          "make a vertex buffer");
    check(frame.vertices->Map(0, nullptr, reinterpret_cast<void**>(&frame.mapped)), "map a vertex buffer");
}

void Renderer::resize(Size size) {
    VISOR_ZONE("Resize");
    wait_for(submitted_);
    for (Frame& frame : frames_) {
        frame.picture = nullptr;
    }
    check(swapchain_->ResizeBuffers(0, size.width, size.height, DXGI_FORMAT_UNKNOWN, 0), "resize the swap chain");
    D3D12_CPU_DESCRIPTOR_HANDLE view = views_->GetCPUDescriptorHandleForHeapStart();
    for (UINT index = 0; index < frames_.size(); ++index) {
        check(swapchain_->GetBuffer(index, IID_PPV_ARGS(&frames_[index].picture)), "get a back buffer");
        device_->CreateRenderTargetView(frames_[index].picture.Get(), nullptr, view);
        frames_[index].view = view;
        view.ptr += device_->GetDescriptorHandleIncrementSize(D3D12_DESCRIPTOR_HEAP_TYPE_RTV);
    }
    size_ = size;
}

void Renderer::wait_for(std::uint64_t value) const {
    if (fence_->GetCompletedValue() >= value || FAILED(fence_->SetEventOnCompletion(value, fence_event_))) return;
    VISOR_D3D12_WAIT(WaitForSingleObject(fence_event_, INFINITE));
}

void Renderer::draw(const Scene& scene, std::uint64_t /*frame_number*/, Size size) {
    VISOR_ZONE("Render");
    if (size != size_) resize(size);
    Frame& frame = frames_[swapchain_->GetCurrentBackBufferIndex()];
    wait_for(frame.done);
    quads_.write(scene, {static_cast<float>(size.width), static_cast<float>(size.height)}, frame.mapped);
    record(frame, scene);
    submit(frame);
    check(VISOR_D3D12_PRESENT(swapchain_->Present(vsync_ ? 1 : 0, 0)), "present");
}

void Renderer::record(const Frame& frame, const Scene& scene) const {
    VISOR_ZONE("Record commands");
    ID3D12GraphicsCommandList* const list = frame.list.Get();
    check(frame.allocator->Reset(), "reset a command allocator");
    VISOR_D3D12_DISCARD(gpu_, list);
    check(list->Reset(frame.allocator.Get(), pipeline_.state.Get()), "reset a command list");
    change_state(list, frame.picture.Get(), D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_RENDER_TARGET);
    record_passes(frame, scene);
    {
        VISOR_GPU_ZONE(gpu_, list, "Overlay");
        VISOR_D3D12_OVERLAY_DRAW(overlay_, list, frame.view, size_.width, size_.height);
    }
    change_state(list, frame.picture.Get(), D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_PRESENT);
    check(list->Close(), "close a command list");
}

void Renderer::record_passes(const Frame& frame, const Scene& scene) const {
    ID3D12GraphicsCommandList* const list = frame.list.Get();
    const D3D12_VIEWPORT viewport{0, 0, static_cast<float>(size_.width), static_cast<float>(size_.height), 0, 1};
    const D3D12_RECT scissor{0, 0, static_cast<LONG>(size_.width), static_cast<LONG>(size_.height)};
    const D3D12_VERTEX_BUFFER_VIEW vertices{frame.vertices->GetGPUVirtualAddress(), vertex_buffer_bytes,
                                            sizeof(Vertex)};
    list->OMSetRenderTargets(1, &frame.view, FALSE, nullptr);
    list->RSSetViewports(1, &viewport);
    list->RSSetScissorRects(1, &scissor);
    list->SetGraphicsRootSignature(pipeline_.root.Get());
    list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    list->IASetVertexBuffers(0, 1, &vertices);
    // The barrier makes each a pass of its own: a GPU that draws tile by tile has no time for a part of one.
    const auto draw = [list](VertexRange range, UINT times = 1) {
        const D3D12_RESOURCE_BARRIER barrier{D3D12_RESOURCE_BARRIER_TYPE_UAV};
        list->ResourceBarrier(1, &barrier);
        list->DrawInstanced(range.count, times, range.first, 0);
    };

    // Stands in for baking all of a level's reflection probes in one frame.
    if (scene.reflections > 0) {
        VISOR_GPU_ZONE(gpu_, list, "Bake reflections");
        draw({0, quads_.sprites.first + quads_.sprites.count}, scene.reflections);
    }
    {
        VISOR_GPU_ZONE(gpu_, list, "Backdrop");
        constexpr float night[] = {0.02f, 0.02f, 0.05f, 1};
        list->ClearRenderTargetView(frame.view, night, 0, nullptr);
        {
            VISOR_GPU_ZONE(gpu_, list, "Nebula");
            draw(quads_.nebula);
        }
        VISOR_GPU_ZONE(gpu_, list, "Glow");
        draw(quads_.glow);
    }
    VISOR_GPU_ZONE_EX(gpu_, list, "Scene", 0x3FBF9F, category_drawing);
    draw(quads_.sprites);
}

void Renderer::submit(Frame& frame) {
    VISOR_ZONE("Submit");
    ID3D12CommandList* const lists[] = {frame.list.Get()};
    VISOR_D3D12_EXECUTE(gpu_, queue_.Get(), 1, lists);
    frame.done = ++submitted_;
    check(queue_->Signal(fence_.Get(), frame.done), "signal a fence");
}

}  // namespace sample
