/* Every Direct3D and Win32 macro, in C. With or without Visor, the game's own calls are made. */
#define COBJMACROS
#define INITGUID
#include <visor/d3d12_overlay.h>
#include <visor/win32.h>

static HRESULT count(int* calls) {
    return ++*calls;
}

int main(void) {
    ID3D12Device* device;
    ID3D12CommandQueue* queue;
    ID3D12CommandAllocator* allocator;
    ID3D12GraphicsCommandList* list;
    ID3D12Fence* fence;
    const D3D12_COMMAND_QUEUE_DESC direct = {D3D12_COMMAND_LIST_TYPE_DIRECT, 0, D3D12_COMMAND_QUEUE_FLAG_NONE, 0};
    if (FAILED(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void**)&device))) return 1;
    ID3D12Device_CreateCommandQueue(device, &direct, &IID_ID3D12CommandQueue, (void**)&queue);
    ID3D12Device_CreateCommandAllocator(device, direct.Type, &IID_ID3D12CommandAllocator, (void**)&allocator);
    ID3D12Device_CreateCommandList(device, 0, direct.Type, allocator, NULL, &IID_ID3D12GraphicsCommandList,
                                   (void**)&list);
    ID3D12Device_CreateFence(device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence, (void**)&fence);

    VisorD3D12Settings settings;
    VISOR_D3D12_DEFAULT_SETTINGS(&settings);
    VisorD3D12* const visor = VISOR_D3D12_CREATE(device, &settings);
    VisorD3D12Queue* const gpu = VISOR_D3D12_QUEUE(visor, queue, "Graphics");
    const VisorD3D12Target target = VISOR_D3D12_TARGET(DXGI_FORMAT_R8G8B8A8_UNORM);
    VisorD3D12Overlay* const overlay = VISOR_D3D12_OVERLAY_CREATE(visor, &target);
    VISOR_D3D12_OVERLAY_SET_TARGET(overlay, &target);

    VISOR_D3D12_DISCARD(gpu, list);
    VISOR_D3D12_ZONE_BEGIN(outer, gpu, list, "outer");
    VISOR_D3D12_ZONE_BEGIN_DYNAMIC(inner, gpu, list, "inner");
    VISOR_D3D12_OVERLAY_DRAW(overlay, list, (D3D12_CPU_DESCRIPTOR_HANDLE){0}, 1, 1);
    VISOR_D3D12_ZONE_END(inner, gpu, list);
    VISOR_D3D12_ZONE_END(outer, gpu, list);
    if (FAILED(ID3D12GraphicsCommandList_Close(list))) return 2;
    VISOR_D3D12_EXECUTE(gpu, queue, 1, (ID3D12CommandList**)&list);
    ID3D12CommandQueue_Signal(queue, fence, 1);
    const HANDLE done = CreateEventW(NULL, FALSE, FALSE, NULL);
    ID3D12Fence_SetEventOnCompletion(fence, 1, done);
    if (VISOR_D3D12_WAIT(WaitForSingleObject(done, INFINITE)) != WAIT_OBJECT_0) return 3;

    int calls = 0;
    if (VISOR_D3D12_PRESENT(count(&calls)) != 1) return 4;
    if (VISOR_D3D12_COMPILE(count(&calls)) != 2) return 4;
    if (VISOR_WIN32_MESSAGE(NULL, WM_NULL, 0, 0)) return 5;
    VISOR_D3D12_COLLECT(visor);
    VISOR_D3D12_OVERLAY_DESTROY(overlay);
    VISOR_D3D12_DESTROY(visor);
    return 0;
}
