/* GPU zones for Direct3D 12, in C99.
 *
 *     VisorD3D12* visor = VISOR_D3D12_CREATE(device, NULL);
 *     VisorD3D12Queue* gpu = VISOR_D3D12_QUEUE(visor, queue, "Graphics");
 *
 *     VISOR_D3D12_ZONE_BEGIN(shadows, gpu, list, "Shadows");
 *     VISOR_D3D12_ZONE_END(shadows, gpu, list);
 *
 *     VISOR_D3D12_EXECUTE(gpu, queue, 1, lists);    in place of ExecuteCommandLists
 *
 * Any thread may call, and no call waits for the GPU. Every function accepts a null handle. Without
 * VISOR_ENABLE the macros compile to the game's own call or to nothing, and those that make a handle give null. */
#ifndef VISOR_D3D12_H
#define VISOR_D3D12_H

#include <d3d12.h>

#include "detail/gpu_zone.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Devices and queues ---- */

/* Visor's state for one device, and for one of its queues. They outlive recordings. */
typedef struct VisorD3D12 VisorD3D12;
typedef struct VisorD3D12Queue VisorD3D12Queue;

typedef struct VisorD3D12Settings {
    uint32_t size;      /* sizeof(VisorD3D12Settings) */
    uint32_t max_zones; /* in all recorded command lists together, 1 to 65,536; by default 4,096 */
} VisorD3D12Settings;

/* Fills the first `size` bytes of `settings`. Pass sizeof(VisorD3D12Settings). */
VISOR_API void visor_d3d12_default_settings(VisorD3D12Settings* settings, size_t size);

/* Null settings are the defaults. Returns null, with the cause on stderr, if one is bad. */
VISOR_API VisorD3D12* visor_d3d12_create(ID3D12Device* device, const VisorD3D12Settings* settings);

/* Call it when the queues are idle or the device is removed. It takes the last results, destroys the
 * queues' handles and releases the device and the queues. Lists with zones cannot be executed afterwards. */
VISOR_API void visor_d3d12_destroy(VisorD3D12* d3d12);

/* Gives a direct, compute or copy queue a track, or returns the handle that it has. Returns null, with
 * the cause on stderr, for a queue that cannot be timed. */
VISOR_API VisorD3D12Queue* visor_d3d12_queue(VisorD3D12* d3d12, ID3D12CommandQueue* queue, const char* name);

/* Takes the results that are ready. Each execution does so too, for every queue of the device, so this
 * is needed only before a long pause in executing. */
VISOR_API void visor_d3d12_collect(VisorD3D12* d3d12);

/* ---- Zones ---- */

/* Not in a bundle. `queue` is any queue of the list's type: a zone appears on the track of the one that runs it. */
VISOR_API VisorGpuZone visor_d3d12_zone_begin(VisorD3D12Queue* queue, ID3D12GraphicsCommandList* list, VisorSite* site);
VISOR_API VisorGpuZone visor_d3d12_zone_begin_dynamic(VisorD3D12Queue* queue, ID3D12GraphicsCommandList* list,
                                                      const char* name, size_t name_size, const char* function,
                                                      const char* file, uint32_t line);
/* In the same list, or in one that runs later on the same queue. Zones may overlap. */
VISOR_API void visor_d3d12_zone_end(VisorD3D12Queue* queue, ID3D12GraphicsCommandList* list, VisorGpuZone zone);

/* ---- Command lists ---- */

/* Calls ExecuteCommandLists on `target`, whose handle `queue` is, even if that handle is null. If the lists have
 * zones, it adds one list of Visor's to the call and then signals a fence of Visor's. A list with zones can be
 * executed many times, but only once in a call. */
VISOR_API void visor_d3d12_execute(VisorD3D12Queue* queue, ID3D12CommandQueue* target, UINT count,
                                   ID3D12CommandList* const* lists);

/* Drops a list's zones. Call it next to Reset, and when a list is released. */
VISOR_API void visor_d3d12_discard(VisorD3D12Queue* queue, ID3D12GraphicsCommandList* list);

/* ---- For the macros that mark waits ---- */

enum { VISOR_DETAIL_D3D12_PRESENT, VISOR_DETAIL_D3D12_WAIT, VISOR_DETAIL_D3D12_COMPILE };
VISOR_API void visor_detail_d3d12_begin_call(uint32_t kind);
/* Both return their argument. */
VISOR_API HRESULT visor_detail_d3d12_end_call(HRESULT result);
VISOR_API DWORD visor_detail_d3d12_end_wait(DWORD result);

#ifdef __cplusplus
}
#endif

/* ---- Macros ---- */

#ifdef VISOR_ENABLE

#define VISOR_D3D12_CREATE(device, settings) visor_d3d12_create(device, settings)
#define VISOR_D3D12_QUEUE(d3d12, queue, name) visor_d3d12_queue(d3d12, queue, name)
#define VISOR_D3D12_EXECUTE(queue, target, count, lists) visor_d3d12_execute(queue, target, count, lists)

/* Each declares the variable `zone`. Except for DYNAMIC, the name, colour and category are constants. */
#define VISOR_D3D12_ZONE_BEGIN_EX(zone, queue, list, name, color, category) \
    VISOR_DETAIL_SITE(visor_site_##zone, name, color, category, 0);         \
    const VisorGpuZone zone =                                               \
        VISOR_DETAIL_IS_COMPILED_IN(category) ? visor_d3d12_zone_begin(queue, list, &visor_site_##zone) : 0
#define VISOR_D3D12_ZONE_BEGIN_DYNAMIC(zone, queue, list, name) \
    const VisorGpuZone zone =                                   \
        visor_d3d12_zone_begin_dynamic(queue, list, name, VISOR_TERMINATED, __func__, __FILE__, __LINE__)

#define VISOR_DETAIL_D3D12_AROUND(kind, end, ...) \
    (visor_detail_d3d12_begin_call(VISOR_DETAIL_D3D12_##kind), visor_detail_d3d12_end_##end(__VA_ARGS__))

#else

#define VISOR_D3D12_CREATE(device, settings) (VISOR_DETAIL_MENTION(settings), (VisorD3D12*)0)
#define VISOR_D3D12_QUEUE(d3d12, queue, name) (VISOR_DETAIL_MENTION(d3d12), (VisorD3D12Queue*)0)
#if defined(__cplusplus) && !defined(CINTERFACE)
#define VISOR_D3D12_EXECUTE(queue, target, count, lists) \
    (VISOR_DETAIL_MENTION(queue), (target)->ExecuteCommandLists(count, lists))
#else
static inline void visor_detail_d3d12_execute(ID3D12CommandQueue* target, UINT count, ID3D12CommandList* const* lists) {
    target->lpVtbl->ExecuteCommandLists(target, count, lists);
}
#define VISOR_D3D12_EXECUTE(queue, target, count, lists) \
    (VISOR_DETAIL_MENTION(queue), visor_detail_d3d12_execute(target, count, lists))
#endif
#define VISOR_D3D12_ZONE_BEGIN_EX(zone, queue, list, name, color, category) ((void)0)
#define VISOR_D3D12_ZONE_BEGIN_DYNAMIC(zone, queue, list, name) ((void)0)
#define VISOR_DETAIL_D3D12_AROUND(kind, end, ...) (__VA_ARGS__)

#endif

#define VISOR_D3D12_DEFAULT_SETTINGS(settings) \
    VISOR_DETAIL_CALL(visor_d3d12_default_settings(settings, sizeof(VisorD3D12Settings)))
#define VISOR_D3D12_DESTROY(d3d12) VISOR_DETAIL_CALL(visor_d3d12_destroy(d3d12))
#define VISOR_D3D12_COLLECT(d3d12) VISOR_DETAIL_CALL(visor_d3d12_collect(d3d12))
#define VISOR_D3D12_DISCARD(queue, list) VISOR_DETAIL_CALL(visor_d3d12_discard(queue, list))

#define VISOR_D3D12_ZONE_BEGIN(zone, queue, list, name) VISOR_D3D12_ZONE_BEGIN_EX(zone, queue, list, name, 0, 0)
#define VISOR_D3D12_ZONE_END(zone, queue, list) VISOR_DETAIL_CALL(visor_d3d12_zone_end(queue, list, zone))

/* Each makes the game's own call and yields its result. They tell Visor what the thread was doing, which the
 * frames' verdicts and the hitches' explanations rest on.
 *
 *     HRESULT shown = VISOR_D3D12_PRESENT(swapchain->Present(1, 0));
 *     DWORD woken = VISOR_D3D12_WAIT(WaitForSingleObject(fence_event, INFINITE));
 *     HRESULT made = VISOR_D3D12_COMPILE(device->CreateGraphicsPipelineState(&desc, IID_PPV_ARGS(&pipeline)));
 *
 * The call must not throw or switch fibers. */
#define VISOR_D3D12_PRESENT(...) VISOR_DETAIL_D3D12_AROUND(PRESENT, call, __VA_ARGS__)
#define VISOR_D3D12_WAIT(...) VISOR_DETAIL_D3D12_AROUND(WAIT, wait, __VA_ARGS__)
#define VISOR_D3D12_COMPILE(...) VISOR_DETAIL_D3D12_AROUND(COMPILE, call, __VA_ARGS__)

#endif
