// Draws a scene with Direct3D 12, with GPU zones and the overlay.
#pragma once

#include <dxgi1_4.h>

#include <visor/d3d12_overlay.h>

#include "samples/d3d12/pipeline.hpp"
#include "samples/d3d12/quads.hpp"

namespace sample {

struct Size {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    bool operator==(const Size&) const = default;
};

class Renderer {
public:
    Renderer(HWND window, bool vsync);
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    void draw(const Scene& scene, std::uint64_t frame_number, Size size);

private:
    // One for each back buffer.
    struct Frame {
        ComPtr<ID3D12Resource> picture;
        D3D12_CPU_DESCRIPTOR_HANDLE view{};
        ComPtr<ID3D12CommandAllocator> allocator;
        ComPtr<ID3D12GraphicsCommandList> list;
        ComPtr<ID3D12Resource> vertices;
        Vertex* mapped = nullptr;
        std::uint64_t done = 0;  // the fence's value once the GPU has finished with it
    };

    void make_swapchain(HWND window);
    void prepare(Frame& frame);
    void start_visor();
    void resize(Size size);
    void wait_for(std::uint64_t value) const;
    void record(const Frame& frame, const Scene& scene) const;
    void record_passes(const Frame& frame, const Scene& scene) const;
    void submit(Frame& frame);

    bool vsync_;
    ComPtr<ID3D12Device> device_;
    Pipeline pipeline_;
    ComPtr<ID3D12CommandQueue> queue_;
    ComPtr<ID3D12Fence> fence_;
    HANDLE fence_event_ = CreateEventW(nullptr, FALSE, FALSE, nullptr);
    std::uint64_t submitted_ = 0;
    ComPtr<IDXGISwapChain3> swapchain_;
    ComPtr<ID3D12DescriptorHeap> views_;
    std::array<Frame, 2> frames_;
    Size size_;
    Quads quads_;

    VisorD3D12* visor_ = nullptr;
    VisorD3D12Queue* gpu_ = nullptr;
    VisorD3D12Overlay* overlay_ = nullptr;
};

}  // namespace sample
