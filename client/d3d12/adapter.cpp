#include "client/d3d12/adapter.hpp"

#include <fmt/core.h>

#include "client/clock.hpp"
#include "client/declarations.hpp"
#include "client/instrumentation.hpp"
#include "client/recorder.hpp"

namespace visor {

D3D12Adapter::D3D12Adapter(ID3D12Device& device) {
    const auto create =
        reinterpret_cast<HRESULT(WINAPI*)(REFIID, void**)>(direct3d_function(L"dxgi.dll", "CreateDXGIFactory1"));
    ComPtr<IDXGIFactory4> factory;
    if (FAILED(create(IID_PPV_ARGS(&factory))) ||
        FAILED(factory->EnumAdapterByLuid(device.GetAdapterLuid(), IID_PPV_ARGS(&adapter_)))) {
        return;
    }
    DXGI_ADAPTER_DESC description{};
    if (SUCCEEDED(adapter_->GetDesc(&description))) declare_fact("gpu", narrow_of(description.Description));
    LARGE_INTEGER version{};
    if (SUCCEEDED(adapter_->CheckInterfaceSupport(__uuidof(IDXGIDevice), &version))) {
        declare_fact("driver", fmt::format("{}.{}.{}.{} (Direct3D 12)", HIWORD(version.HighPart),
                                           LOWORD(version.HighPart), HIWORD(version.LowPart), LOWORD(version.LowPart)));
    }
}

void D3D12Adapter::plot_memory() {
    const std::int64_t now = raw(read_os_time());
    if (!adapter_ || now < plot_due_.load(std::memory_order_relaxed) || !is_recording()) return;
    plot_due_.store(now + 250'000'000, std::memory_order_relaxed);
    DXGI_QUERY_VIDEO_MEMORY_INFO memory{};
    if (FAILED(adapter_->QueryVideoMemoryInfo(0, DXGI_MEMORY_SEGMENT_GROUP_LOCAL, &memory))) return;
    record_plot_in_bytes("Video memory", memory.CurrentUsage);
    record_plot_in_bytes("Video memory budget", memory.Budget);
}

}  // namespace visor
