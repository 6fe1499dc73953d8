/* What released_interface.c pins, for Direct3D 12. Lines may be added but never changed. */

#include <visor/d3d12.h>
#include <visor/d3d12_overlay.h>

#include "pinned.h"

void (*const pinned_default_settings)(VisorD3D12Settings*, size_t) = visor_d3d12_default_settings;
VisorD3D12* (*const pinned_create)(ID3D12Device*, const VisorD3D12Settings*) = visor_d3d12_create;
void (*const pinned_destroy)(VisorD3D12*) = visor_d3d12_destroy;
VisorD3D12Queue* (*const pinned_queue)(VisorD3D12*, ID3D12CommandQueue*, const char*) = visor_d3d12_queue;
void (*const pinned_collect)(VisorD3D12*) = visor_d3d12_collect;
VisorGpuZone (*const pinned_zone_begin)(VisorD3D12Queue*, ID3D12GraphicsCommandList*,
                                        VisorSite*) = visor_d3d12_zone_begin;
VisorGpuZone (*const pinned_zone_begin_dynamic)(VisorD3D12Queue*, ID3D12GraphicsCommandList*, const char*, size_t,
                                                const char*, const char*, uint32_t) = visor_d3d12_zone_begin_dynamic;
void (*const pinned_zone_end)(VisorD3D12Queue*, ID3D12GraphicsCommandList*, VisorGpuZone) = visor_d3d12_zone_end;
void (*const pinned_execute)(VisorD3D12Queue*, ID3D12CommandQueue*, UINT,
                             ID3D12CommandList* const*) = visor_d3d12_execute;
void (*const pinned_discard)(VisorD3D12Queue*, ID3D12GraphicsCommandList*) = visor_d3d12_discard;
void (*const pinned_begin_call)(uint32_t) = visor_detail_d3d12_begin_call;
HRESULT (*const pinned_end_call)(HRESULT) = visor_detail_d3d12_end_call;
DWORD (*const pinned_end_wait)(DWORD) = visor_detail_d3d12_end_wait;
VisorD3D12Target (*const pinned_default_target)(DXGI_FORMAT) = visor_d3d12_default_target;
VisorD3D12Overlay* (*const pinned_overlay_create)(VisorD3D12*, const VisorD3D12Target*) = visor_d3d12_overlay_create;
bool (*const pinned_overlay_set_target)(VisorD3D12Overlay*, const VisorD3D12Target*) = visor_d3d12_overlay_set_target;
bool (*const pinned_overlay_draw)(VisorD3D12Overlay*, ID3D12GraphicsCommandList*, D3D12_CPU_DESCRIPTOR_HANDLE, uint32_t,
                                  uint32_t) = visor_d3d12_overlay_draw;
void (*const pinned_overlay_destroy)(VisorD3D12Overlay*) = visor_d3d12_overlay_destroy;

PINNED(offsetof(VisorD3D12Settings, size) == 0);
PINNED(offsetof(VisorD3D12Settings, max_zones) == 4);

PINNED(offsetof(VisorD3D12Target, size) == 0);
PINNED(offsetof(VisorD3D12Target, format) == 4);
PINNED(offsetof(VisorD3D12Target, color_space) == 8);
PINNED(offsetof(VisorD3D12Target, samples) == 12);
PINNED(offsetof(VisorD3D12Target, frames_in_flight) == 16);
PINNED(offsetof(VisorD3D12Target, white_nits) == 20);

PINNED(VISOR_DETAIL_D3D12_PRESENT == 0);
PINNED(VISOR_DETAIL_D3D12_WAIT == 1);
PINNED(VISOR_DETAIL_D3D12_COMPILE == 2);

int main(void) {
    return 0;
}
