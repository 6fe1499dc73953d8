// The functions of <visor/d3d12.h> for devices, zones and command lists.
#include "client/d3d12/handles.hpp"
#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/sized_settings.hpp"
#include "client/text.hpp"

using namespace visor;

namespace {

constexpr VisorD3D12Settings d3d12_defaults{.size = sizeof(VisorD3D12Settings), .max_zones = 4096};

// An execution names a list by its base interface.
gpu::Commands commands_of(const ID3D12CommandList* list) {
    return list;
}

// Direct3D answers a timestamp in the wrong kind of list by failing the game's Close().
ID3D12QueryHeap* heap_for(VisorD3D12Queue& queue, ID3D12GraphicsCommandList& list) {
    if (list.GetType() == queue.type) return queue.d3d12.queries.heap_for(queue.type);
    if (!queue.d3d12.warned_of_type.exchange(true)) {
        log_line("a GPU zone is left out: its command list is a bundle, or not of its queue's type");
    }
    return nullptr;
}

template <typename MakeMark>
VisorGpuZone begin_zone(VisorD3D12Queue* queue, ID3D12GraphicsCommandList* list, MakeMark make_mark) {
    if (queue == nullptr || list == nullptr) return 0;
    return guarded([&]() -> VisorGpuZone {
        const gpu::Mark mark = make_mark();
        ID3D12QueryHeap* const heap = mark.site != SiteId::none ? heap_for(*queue, *list) : nullptr;
        const auto begun = heap != nullptr ? queue->d3d12.timer.begin(commands_of(list), mark) : std::nullopt;
        if (!begun) return 0;
        list->EndQuery(heap, D3D12_QUERY_TYPE_TIMESTAMP, begun->slot);
        return begun->zone;
    });
}

}  // namespace

void visor_d3d12_default_settings(VisorD3D12Settings* settings, size_t size) {
    write_settings(d3d12_defaults, settings, size);
}

VisorD3D12* visor_d3d12_create(ID3D12Device* device, const VisorD3D12Settings* settings) {
    if (threads_are_gone()) return nullptr;
    return guarded([&] {
        if (device == nullptr) throw std::invalid_argument("visor_d3d12_create: the device is null");
        const VisorD3D12Settings given =
            settings != nullptr ? read_settings(d3d12_defaults, settings, "VisorD3D12Settings") : d3d12_defaults;
        return std::make_unique<VisorD3D12>(*device, given, gpu::collector_sink()).release();
    });
}

void visor_d3d12_destroy(VisorD3D12* d3d12) {
    if (!threads_are_gone()) delete d3d12;
}

VisorD3D12Queue* visor_d3d12_queue(VisorD3D12* d3d12, ID3D12CommandQueue* queue, const char* name) {
    if (d3d12 == nullptr || threads_are_gone()) return nullptr;
    return guarded([&] { return &d3d12->add_queue(queue, text_of(name)); });
}

void visor_d3d12_collect(VisorD3D12* d3d12) {
    if (d3d12 != nullptr && !threads_are_gone()) guarded([&] { d3d12->timer.collect(); });
}

VisorGpuZone visor_d3d12_zone_begin(VisorD3D12Queue* queue, ID3D12GraphicsCommandList* list, VisorSite* site) {
    return begin_zone(queue, list, [&] { return gpu::mark_zone(site); });
}

VisorGpuZone visor_d3d12_zone_begin_dynamic(VisorD3D12Queue* queue, ID3D12GraphicsCommandList* list, const char* name,
                                            size_t name_size, const char* function, const char* file, uint32_t line) {
    return begin_zone(queue, list, [&] { return gpu::mark_zone(name, name_size, function, file, line); });
}

void visor_d3d12_zone_end(VisorD3D12Queue* queue, ID3D12GraphicsCommandList* list, VisorGpuZone zone) {
    if (zone == 0 || queue == nullptr || list == nullptr || threads_are_gone()) return;
    guarded([&] {
        ID3D12QueryHeap* const heap = heap_for(*queue, *list);
        const auto slot = heap != nullptr ? queue->d3d12.timer.book().end(commands_of(list), zone) : std::nullopt;
        if (slot) list->EndQuery(heap, D3D12_QUERY_TYPE_TIMESTAMP, *slot);
    });
}

void visor_d3d12_execute(VisorD3D12Queue* queue, ID3D12CommandQueue* target, UINT count,
                         ID3D12CommandList* const* lists) {
    const bool has_executed =
        queue != nullptr && !threads_are_gone() && guarded([&] {
            if (queue->handle != target) {
                if (!queue->d3d12.warned_of_target.exchange(true)) {
                    log_line("GPU zones are being lost: visor_d3d12_execute got the handle of another queue");
                }
                return false;
            }
            queue->d3d12.adapter.plot_memory();
            if (queue->d3d12.timer.idle()) return false;
            const std::lock_guard lock(queue->executing);
            queue->d3d12.timer.submit(queue->number, std::vector<gpu::Commands>(lists, lists + count), current_track());
            queue->d3d12.queries.execute(queue->number, {lists, count});
            return true;
        });
    if (!has_executed) target->ExecuteCommandLists(count, lists);
}

void visor_d3d12_discard(VisorD3D12Queue* queue, ID3D12GraphicsCommandList* list) {
    if (queue == nullptr || queue->d3d12.timer.idle() || threads_are_gone()) return;
    guarded([&] { queue->d3d12.timer.book().discard(commands_of(list)); });
}
