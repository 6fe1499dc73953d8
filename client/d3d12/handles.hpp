// The handles of <visor/d3d12.h>.
#pragma once

#include "client/d3d12/adapter.hpp"
#include "client/d3d12/queries.hpp"
#include "client/gpu/timer.hpp"

#include <visor/d3d12.h>

struct VisorD3D12Queue {
    VisorD3D12Queue(VisorD3D12& owner, ID3D12CommandQueue* queue, D3D12_COMMAND_LIST_TYPE kind, std::uint32_t index)
        : d3d12(owner), handle(queue), type(kind), number(index) {}

    VisorD3D12& d3d12;
    ID3D12CommandQueue* handle;
    D3D12_COMMAND_LIST_TYPE type;
    std::uint32_t number;  // in the timer and the queries
    std::mutex executing;  // a Direct3D queue takes calls from several threads at once
};

// Any thread. Failures throw.
struct VisorD3D12 {
    VisorD3D12(ID3D12Device& given, const VisorD3D12Settings& settings, visor::gpu::Sink& sink);
    ~VisorD3D12();

    VisorD3D12Queue& add_queue(ID3D12CommandQueue* queue, std::string_view name);

    const visor::ComPtr<ID3D12Device> device;
    visor::D3D12Adapter adapter;
    visor::D3D12Queries queries;
    visor::gpu::Timer timer;
    std::atomic<bool> warned_of_type = false;
    std::atomic<bool> warned_of_target = false;

private:
    std::mutex mutex_;
    std::deque<VisorD3D12Queue> queues_;
};
