// The GPU behind a device: its name for the capture, and its memory as plots.
#pragma once

#include <dxgi1_4.h>

#include <atomic>

#include "client/d3d12/com.hpp"

namespace visor {

// Any thread. Where DXGI does not know the device, it says nothing.
class D3D12Adapter {
public:
    explicit D3D12Adapter(ID3D12Device& device);

    // Call it often: it asks the system a few times a second.
    void plot_memory();

private:
    ComPtr<IDXGIAdapter3> adapter_;
    std::atomic<std::int64_t> plot_due_{0};
};

}  // namespace visor
