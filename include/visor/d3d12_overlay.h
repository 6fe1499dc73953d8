/* Draws the overlay into a Direct3D 12 game's own command list (C99).
 *
 *     VisorD3D12Target target = VISOR_D3D12_TARGET(back_buffer_view_format);
 *     VisorD3D12Overlay* overlay = VISOR_D3D12_OVERLAY_CREATE(d3d12, &target);
 *     ...
 *     VISOR_D3D12_OVERLAY_DRAW(overlay, list, back_buffer_view, width, height);  // every frame, last
 *     ...
 *     VISOR_D3D12_OVERLAY_DESTROY(overlay);  // once the queue is idle
 *
 * Every call accepts a null overlay. One thread at a time may use an overlay. */
#ifndef VISOR_D3D12_OVERLAY_H
#define VISOR_D3D12_OVERLAY_H

#include <dxgicommon.h>

#include "d3d12.h"
#include "overlay.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What the overlay is drawn on. */
typedef struct VisorD3D12Target {
    uint32_t size;                     /* sizeof(VisorD3D12Target) */
    DXGI_FORMAT format;                /* of the view, which may be the sRGB form of its buffer's */
    DXGI_COLOR_SPACE_TYPE color_space; /* by default as in a swap chain: scRGB for 16-bit floats, else sRGB */
    uint32_t samples;                  /* 1 by default */
    /* A draw's command list has finished by this many draws later. 1 to 64; 8 by default. */
    uint32_t frames_in_flight;
    float white_nits; /* the brightness of white on an HDR10 or scRGB target; 203 by default */
} VisorD3D12Target;

typedef struct VisorD3D12Overlay VisorD3D12Overlay;

/* The defaults. Inline, so that the game's code compiles and runs without the library too. */
static inline VisorD3D12Target visor_d3d12_default_target(DXGI_FORMAT format) {
    const DXGI_COLOR_SPACE_TYPE color_space = format == DXGI_FORMAT_R16G16B16A16_FLOAT
                                                  ? DXGI_COLOR_SPACE_RGB_FULL_G10_NONE_P709
                                                  : DXGI_COLOR_SPACE_RGB_FULL_G22_NONE_P709;
    const VisorD3D12Target target = {sizeof(VisorD3D12Target), format, color_space, 1, 8, 203.0f};
    return target;
}

/* Makes no Direct3D object until the overlay is first shown, and serves any later recording too.
 * Returns null if `d3d12` is null or, with the cause on stderr, if the target is bad. */
VISOR_API VisorD3D12Overlay* visor_d3d12_overlay_create(VisorD3D12* d3d12, const VisorD3D12Target* target);

/* For a new format or colour space. A new size needs no call, and the overlay holds no back buffer that would
 * make ResizeBuffers fail. Earlier draws may still be in flight. If the target is bad, it returns false with
 * the cause on stderr, and draws do nothing until a good one. */
VISOR_API bool visor_d3d12_overlay_set_target(VisorD3D12Overlay* overlay, const VisorD3D12Target* target);

/* `list` is a direct one, outside BeginRenderPass, and the view's resource is in the render-target state. The list
 * may upload the overlay's textures, so execute each such list once, in order, on one queue.
 *
 * It records nothing while the overlay is hidden, and returns whether it recorded anything. If so, these have
 * changed: descriptor heaps (and so all descriptor tables), the graphics root signature and its arguments, the
 * pipeline state, render targets and depth target, viewports, scissors, topology, vertex buffer 0 and the index
 * buffer. Predication and the shading rate stay as they are, and apply to the overlay. */
VISOR_API bool visor_d3d12_overlay_draw(VisorD3D12Overlay* overlay, ID3D12GraphicsCommandList* list,
                                        D3D12_CPU_DESCRIPTOR_HANDLE view, uint32_t width, uint32_t height);

/* Call when none of its draws is in flight, or the device is removed. */
VISOR_API void visor_d3d12_overlay_destroy(VisorD3D12Overlay* overlay);

#ifdef __cplusplus
}
#endif

#define VISOR_D3D12_TARGET(format) visor_d3d12_default_target(format)
#define VISOR_D3D12_OVERLAY_CREATE(d3d12, target) \
    VISOR_DETAIL_ASK(visor_d3d12_overlay_create(d3d12, target), (VISOR_DETAIL_MENTION(target), (VisorD3D12Overlay*)0))
#define VISOR_D3D12_OVERLAY_SET_TARGET(overlay, target) \
    VISOR_DETAIL_ASK((void)visor_d3d12_overlay_set_target(overlay, target), VISOR_DETAIL_MENTION(target))
#define VISOR_D3D12_OVERLAY_DRAW(overlay, list, view, width, height) \
    VISOR_DETAIL_CALL((void)visor_d3d12_overlay_draw(overlay, list, view, width, height))
#define VISOR_D3D12_OVERLAY_DESTROY(overlay) \
    VISOR_DETAIL_ASK(visor_d3d12_overlay_destroy(overlay), VISOR_DETAIL_MENTION(overlay))

#endif
