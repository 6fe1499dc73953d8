// Direct3D 12's timestamp queries for the timer.
//
// A query is never reset, and cannot be asked whether it has been written. So a list of Visor's follows the
// game's in each execution and copies their timestamps to the CPU's memory, and a fence says when it has.
#pragma once

#include <array>
#include <deque>
#include <mutex>
#include <vector>

#include "client/d3d12/com.hpp"
#include "client/gpu/query_driver.hpp"

namespace visor {

// Failures throw std::runtime_error. It makes nothing on the device until the first zone.
class D3D12Queries final : public gpu::QueryDriver {
public:
    D3D12Queries(ID3D12Device& device, std::uint32_t max_zones);

    // Any thread, before the number is in use.
    void set_queue(std::uint32_t number, ID3D12CommandQueue& queue, D3D12_COMMAND_LIST_TYPE type);

    // The heap that lists of this type write to. Null after a failure, which throws once. Any thread.
    ID3D12QueryHeap* heap_for(D3D12_COMMAND_LIST_TYPE type);

    // Executes the game's lists, and after them what a reset() of this queue has recorded since the last call.
    // One thread at a time for each queue, from that reset() to this call.
    void execute(std::uint32_t number, std::span<ID3D12CommandList* const> lists);

    std::uint64_t reset(std::uint32_t number, std::span<const gpu::SlotRange> slots, bool in_flight) override;
    bool has_reset(std::uint32_t queue, std::uint64_t ticket) override;
    void read(std::uint32_t number, std::uint32_t first, std::span<std::optional<std::uint64_t>> timestamps) override;
    bool reads_any_slot() const override { return false; }
    std::optional<std::uint64_t> read_clock(std::uint32_t queue) override;

private:
    struct Heap {
        std::once_flag made;
        ComPtr<ID3D12QueryHeap> handle;
    };

    struct Allocator {
        ComPtr<ID3D12CommandAllocator> handle;
        std::uint64_t ticket = 0;  // it is free once the fence has reached this
    };

    // Each has a buffer of its own, since two queues may not write to one at the same time.
    struct Queue {
        ComPtr<ID3D12CommandQueue> handle;
        D3D12_COMMAND_LIST_TYPE type{};
        HostBuffer results;
        ComPtr<ID3D12Fence> fence;
        ComPtr<ID3D12GraphicsCommandList> list;
        std::deque<Allocator> allocators;  // oldest first
        std::uint64_t last_ticket = 0;
        bool has_recorded = false;
        std::vector<ID3D12CommandList*> lists;
    };

    Queue& queue_at(std::uint32_t number);
    void begin_list(Queue& queue);

    ID3D12Device& device_;
    const std::uint32_t slots_;
    std::array<Heap, 2> heaps_;                            // the second is for copy queues
    std::array<std::vector<std::uint64_t>, 2> last_read_;  // by heap and slot
    std::mutex queues_mutex_;
    std::deque<Queue> queues_;
};

}  // namespace visor
