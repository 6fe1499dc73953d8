// A Direct3D 12 game that is marked up with each macro of TracyD3D12.hpp, and has the overlay's few lines added.
// It plays until the overlay shows its CPU zone and its GPU zone by their colours, and prints how many frames that
// took.
#include <algorithm>
#include <cstdio>

#include "tests/client/d3d12/device.hpp"

#include <tracy/TracyD3D12.hpp>

#include <visor/d3d12_overlay.h>

namespace {

void record([[maybe_unused]] TracyD3D12Ctx context, [[maybe_unused]] ID3D12GraphicsCommandList* commands) {
    TracyD3D12Zone(context, commands, "Zone");
    TracyD3D12ZoneC(context, commands, "ZoneC", 0x102030);
    TracyD3D12ZoneS(context, commands, "ZoneS", 4);
    TracyD3D12ZoneCS(context, commands, "ZoneCS", 0x102030, 4);
    TracyD3D12NamedZone(context, a, commands, "NamedZone", true);
    TracyD3D12NamedZoneC(context, b, commands, "NamedZoneC", 0x102030, true);
    TracyD3D12NamedZoneS(context, c, commands, "NamedZoneS", 4, true);
    TracyD3D12NamedZoneCS(context, d, commands, "NamedZoneCS", 0x102030, 4, true);
    TracyD3D12ZoneTransient(context, e, commands, "ZoneTransient", true);
    TracyD3D12ZoneTransientS(context, f, commands, "ZoneTransientS", 4, true);
    TracyD3D12NamedZone(context, g, commands, "inactive", false);
    TracyD3D12ZoneTransient(context, h, commands, "inactive", false);
}

bool has_color(const visor::HostBuffer& picture, std::uint32_t abgr) {
    return std::count(reinterpret_cast<const std::uint32_t*>(picture.data),
                      reinterpret_cast<const std::uint32_t*>(picture.data + picture.size), abgr) > 10;
}

}  // namespace

int main() try {
    constexpr UINT width = 1280;
    constexpr UINT height = 720;
    visor::test::D3D12Device gpu;
    const visor::test::D3D12Canvas canvas(gpu, DXGI_FORMAT_R8G8B8A8_UNORM, width, height);
    const TracyD3D12Ctx context = TracyD3D12Context(gpu.handle.Get(), gpu.queue.Get());
    TracyD3D12ContextName(context, "Graphics and more", 8);

    VisorD3D12* const d3d12 = VISOR_D3D12_CREATE(gpu.handle.Get(), nullptr);
    const VisorD3D12Target target = VISOR_D3D12_TARGET(DXGI_FORMAT_R8G8B8A8_UNORM);
    VisorD3D12Overlay* const overlay = VISOR_D3D12_OVERLAY_CREATE(d3d12, &target);
    VISOR_OVERLAY_SET_MODE(VISOR_OVERLAY_HUD);

    int frames = 0;
    for (bool is_shown = false; !is_shown && frames < 1000; ++frames) {
        FrameMark;
        ZoneScopedNC("frame", 0x12C47E);
        TracyD3D12Collect(context);
        TracyD3D12NewFrame(context);
        ID3D12GraphicsCommandList* const list = gpu.begin_list();
        record(context, list);
        visor::HostBuffer picture;
        {
            TracyD3D12ZoneC(context, list, "picture", 0xC4127E);
            constexpr float black[] = {0, 0, 0, 1};
            list->ClearRenderTargetView(canvas.view, black, 0, nullptr);
            VISOR_D3D12_OVERLAY_DRAW(overlay, list, canvas.view, width, height);
            picture = canvas.read_back(*list);
        }
        list->Close();
        ID3D12CommandList* const lists[] = {list};
        gpu.queue->ExecuteCommandLists(1, lists);
        gpu.wait_until_idle(*gpu.queue.Get());
        is_shown = has_color(picture, 0xFF7EC412) && has_color(picture, 0xFF7E12C4);
    }
    std::printf("%d", frames);
    VISOR_D3D12_OVERLAY_DESTROY(overlay);
    VISOR_D3D12_DESTROY(d3d12);
    TracyD3D12Destroy(context);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
