// The context behind Tracy's Direct3D 12 macros. Not for direct use.
#pragma once

#include <d3d12.h>

#include "gpu_queries.hpp"

namespace tracy {

// Each zone resolves its own queries, since Tracy's macros never see a list being executed.
class D3D12QueueCtx {
public:
    D3D12QueueCtx(ID3D12Device* device, ID3D12CommandQueue* queue)
        : queries("Direct3D 12", period_of(queue), 64), queue_(queue) {
        queue->AddRef();
        D3D12_QUERY_HEAP_DESC heap{};
        // The second is for copy queues. Not all headers have its name.
        const int heap_type =
            queue->GetDesc().Type == D3D12_COMMAND_LIST_TYPE_COPY ? 5 : D3D12_QUERY_HEAP_TYPE_TIMESTAMP;
        heap.Type = static_cast<D3D12_QUERY_HEAP_TYPE>(heap_type);
        heap.Count = 2 * detail::GpuQueries::capacity;
        D3D12_HEAP_PROPERTIES readback{};
        readback.Type = D3D12_HEAP_TYPE_READBACK;
        const D3D12_RESOURCE_DESC buffer{D3D12_RESOURCE_DIMENSION_BUFFER,
                                         0,
                                         heap.Count * sizeof(uint64_t),
                                         1,
                                         1,
                                         1,
                                         DXGI_FORMAT_UNKNOWN,
                                         {1, 0},
                                         D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                                         D3D12_RESOURCE_FLAG_NONE};
        void* mapped = nullptr;
        if (SUCCEEDED(device->CreateQueryHeap(&heap, IID_PPV_ARGS(&heap_))) &&
            SUCCEEDED(device->CreateCommittedResource(&readback, D3D12_HEAP_FLAG_NONE, &buffer,
                                                      D3D12_RESOURCE_STATE_COPY_DEST, nullptr,
                                                      IID_PPV_ARGS(&buffer_))) &&
            SUCCEEDED(buffer_->Map(0, nullptr, &mapped))) {
            results_ = static_cast<volatile uint64_t*>(mapped);
            std::fill_n(results_, heap.Count, 0);
        }
    }
    D3D12QueueCtx(const D3D12QueueCtx&) = delete;
    D3D12QueueCtx& operator=(const D3D12QueueCtx&) = delete;
    ~D3D12QueueCtx() {
        Collect();
        if (buffer_ != nullptr) buffer_->Release();
        if (heap_ != nullptr) heap_->Release();
        queue_->Release();
    }

    void Name(const char* name, size_t size) { queries.track.set_name(name, size); }

    // A zone's results are zero until the GPU has written them.
    void Collect() {
        const std::lock_guard<std::mutex> lock(collecting_);
        if (queries.wants_calibration()) {
            UINT64 timestamp = 0;
            UINT64 counter = 0;
            const VisorGpuMark before = visor_gpu_mark();
            if (SUCCEEDED(queue_->GetClockCalibration(&timestamp, &counter)))
                queries.track.calibrate(before, timestamp);
        }
        const auto read = [&](size_t zone) -> std::optional<detail::GpuQueries::Times> {
            if (results_ == nullptr) return std::nullopt;
            const detail::GpuQueries::Times times{results_[2 * zone], results_[2 * zone + 1]};
            return times.begin != 0 && times.end != 0 ? std::optional(times) : std::nullopt;
        };
        for (const uint32_t zone : queries.collect(read)) {
            if (results_ != nullptr) std::fill_n(results_ + 2 * size_t{zone}, 2, 0);
            queries.give_back(zone);
        }
    }

    void write(ID3D12GraphicsCommandList* list, uint32_t query) const {
        if (results_ == nullptr) return;
        list->EndQuery(heap_, D3D12_QUERY_TYPE_TIMESTAMP, query);
        if (query % 2 == 1)
            list->ResolveQueryData(heap_, D3D12_QUERY_TYPE_TIMESTAMP, query - 1, 2, buffer_,
                                   (query - 1) * sizeof(uint64_t));
    }

    detail::GpuQueries queries;

private:
    static double period_of(ID3D12CommandQueue* queue) {
        UINT64 rate = 0;
        return SUCCEEDED(queue->GetTimestampFrequency(&rate)) && rate != 0 ? 1e9 / static_cast<double>(rate) : 0;
    }

    ID3D12CommandQueue* queue_;
    ID3D12QueryHeap* heap_ = nullptr;
    ID3D12Resource* buffer_ = nullptr;
    volatile uint64_t* results_ = nullptr;
    std::mutex collecting_;
};

using D3D12ZoneScope = detail::GpuScope<D3D12QueueCtx, ID3D12GraphicsCommandList*>;

}  // namespace tracy
