// The functions of <visor/d3d12_overlay.h>.
#include <visor/d3d12_overlay.h>

#include <optional>

#include "client/d3d12/handles.hpp"
#include "client/declarations.hpp"
#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "overlay/renderers/d3d12_renderer.hpp"
#include "plugin/overlay/process_overlay.hpp"
#include "plugin/overlay/target_checks.hpp"

using namespace visor;

struct VisorD3D12Overlay {
    ComPtr<ID3D12Device> device;
    D3D12Target target;
    DrawingClaim claim{Host::game};
    DeclaredResolution resolution;
    std::optional<D3D12Renderer> renderer;
};

namespace {

D3D12Target checked_target(const VisorD3D12Target* given) {
    check_target(given, "VisorD3D12Target", "VISOR_D3D12_TARGET");
    return {given->format, given->color_space, given->samples, given->frames_in_flight, given->white_nits};
}

}  // namespace

VisorD3D12Overlay* visor_d3d12_overlay_create(VisorD3D12* d3d12, const VisorD3D12Target* target) {
    if (!d3d12) return nullptr;
    return guarded([&] { return new VisorD3D12Overlay{d3d12->device, checked_target(target)}; });
}

bool visor_d3d12_overlay_set_target(VisorD3D12Overlay* overlay, const VisorD3D12Target* target) {
    if (!overlay) return false;
    const bool accepted = guarded([&] {
        overlay->target = checked_target(target);
        if (overlay->renderer) overlay->renderer->set_target(overlay->target);
        return true;
    });
    overlay->claim.set_held(accepted);
    return accepted;
}

bool visor_d3d12_overlay_draw(VisorD3D12Overlay* overlay, ID3D12GraphicsCommandList* list,
                              D3D12_CPU_DESCRIPTOR_HANDLE view, uint32_t width, uint32_t height) {
    if (!overlay || !list || view.ptr == 0) return false;
    overlay->resolution.declare(width, height);
    return overlay->claim.draw(width, height, [&](const ImDrawData& data, std::uint64_t serial) {
        if (!overlay->renderer) overlay->renderer.emplace(*overlay->device.Get(), overlay->target);
        return overlay->renderer->draw(*list, view, data, serial);
    });
}

void visor_d3d12_overlay_destroy(VisorD3D12Overlay* overlay) {
    if (!threads_are_gone()) delete overlay;
}
