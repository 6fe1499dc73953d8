#include "client/d3d12/queries.hpp"

#include <bit>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace visor {
namespace {

// Each holds the driver's memory for one execution that is in flight.
constexpr std::size_t most_allocators = 256;
// D3D12_QUERY_HEAP_TYPE_COPY_QUEUE_TIMESTAMP, which MinGW's headers lack.
const auto copy_queue_timestamps = std::bit_cast<D3D12_QUERY_HEAP_TYPE>(5);

std::size_t heap_index(D3D12_COMMAND_LIST_TYPE type) {
    return type == D3D12_COMMAND_LIST_TYPE_COPY ? 1 : 0;
}

std::uint64_t completed_ticket(ID3D12Fence& fence) {
    const std::uint64_t value = fence.GetCompletedValue();
    if (value == UINT64_MAX) throw std::runtime_error("the device was removed");
    return value;
}

}  // namespace

D3D12Queries::D3D12Queries(ID3D12Device& device, std::uint32_t max_zones) : device_(device), slots_(2 * max_zones) {}

void D3D12Queries::set_queue(std::uint32_t number, ID3D12CommandQueue& queue, D3D12_COMMAND_LIST_TYPE type) {
    const std::lock_guard lock(queues_mutex_);
    if (number >= queues_.size()) queues_.resize(number + 1);
    queues_[number] = {&queue, type};
}

D3D12Queries::Queue& D3D12Queries::queue_at(std::uint32_t number) {
    const std::lock_guard lock(queues_mutex_);
    return queues_[number];
}

ID3D12QueryHeap* D3D12Queries::heap_for(D3D12_COMMAND_LIST_TYPE type) {
    Heap& heap = heaps_[heap_index(type)];
    HRESULT result = S_OK;
    std::call_once(heap.made, [&] {
        const D3D12_QUERY_HEAP_DESC description{
            heap_index(type) == 1 ? copy_queue_timestamps : D3D12_QUERY_HEAP_TYPE_TIMESTAMP, slots_};
        result = device_.CreateQueryHeap(&description, IID_PPV_ARGS(&heap.handle));
    });
    check_hresult(result, "no GPU zones: CreateQueryHeap");
    return heap.handle.Get();
}

void D3D12Queries::begin_list(Queue& queue) {
    if (!queue.fence) {
        queue.results = {device_, D3D12_HEAP_TYPE_READBACK, slots_ * sizeof(std::uint64_t), L"Visor timestamps"};
        check_hresult(device_.CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&queue.fence)), "CreateFence");
    }
    Allocator allocator;
    if (!queue.allocators.empty() && queue.allocators.front().ticket <= completed_ticket(*queue.fence.Get())) {
        allocator = std::move(queue.allocators.front());
        queue.allocators.pop_front();
        check_hresult(allocator.handle->Reset(), "resetting a command allocator");
    } else if (queue.allocators.size() < most_allocators) {
        check_hresult(device_.CreateCommandAllocator(queue.type, IID_PPV_ARGS(&allocator.handle)),
                      "CreateCommandAllocator");
    } else {
        throw std::runtime_error("a queue is over 256 executions behind");
    }
    allocator.ticket = queue.last_ticket + 1;
    ID3D12CommandAllocator* const memory = queue.allocators.emplace_back(std::move(allocator)).handle.Get();
    check_hresult(queue.list ? queue.list->Reset(memory, nullptr)
                             : device_.CreateCommandList(0, queue.type, memory, nullptr, IID_PPV_ARGS(&queue.list)),
                  "beginning a command list");
}

std::uint64_t D3D12Queries::reset(std::uint32_t number, std::span<const gpu::SlotRange> slots, bool /*in_flight*/) {
    Queue& queue = queue_at(number);
    ID3D12QueryHeap* const heap = heap_for(queue.type);
    if (heap == nullptr) throw std::runtime_error("there is no query heap");
    begin_list(queue);
    for (const gpu::SlotRange range : slots) {
        queue.list->ResolveQueryData(heap, D3D12_QUERY_TYPE_TIMESTAMP, range.first, range.count,
                                     queue.results.resource.Get(), range.first * sizeof(std::uint64_t));
    }
    const HRESULT closed = queue.list->Close();
    if (FAILED(closed)) queue.list = nullptr;  // it can never be reset
    check_hresult(closed, "closing a command list");
    queue.has_recorded = true;
    return ++queue.last_ticket;
}

void D3D12Queries::execute(std::uint32_t number, std::span<ID3D12CommandList* const> lists) {
    Queue& queue = queue_at(number);
    if (!std::exchange(queue.has_recorded, false)) {
        return queue.handle->ExecuteCommandLists(static_cast<UINT>(lists.size()), lists.data());
    }
    // In one call, since each is a trip to the kernel and a barrier on the GPU.
    queue.lists.assign(lists.begin(), lists.end());
    queue.lists.push_back(queue.list.Get());
    queue.handle->ExecuteCommandLists(static_cast<UINT>(queue.lists.size()), queue.lists.data());
    queue.handle->Signal(queue.fence.Get(), queue.last_ticket);
}

bool D3D12Queries::has_reset(std::uint32_t queue, std::uint64_t ticket) {
    return ticket <= completed_ticket(*queue_at(queue).fence.Get());
}

void D3D12Queries::read(std::uint32_t number, std::uint32_t first, std::span<std::optional<std::uint64_t>> timestamps) {
    const Queue& queue = queue_at(number);
    std::vector<std::uint64_t>& last_read = last_read_[heap_index(queue.type)];
    last_read.resize(slots_);
    for (std::size_t index = 0; index < timestamps.size(); ++index) {
        std::uint64_t value = 0;
        std::memcpy(&value, queue.results.data + (first + index) * sizeof value, sizeof value);
        // A list that was reset without a word to us writes nothing, and its query then repeats its last value.
        if (std::exchange(last_read[first + index], value) != value) timestamps[index] = value;
    }
}

// The timer reads the CPU's clock on either side, which holds even where the driver's reading of it does not.
std::optional<std::uint64_t> D3D12Queries::read_clock(std::uint32_t queue) {
    UINT64 timestamp = 0;
    UINT64 counter = 0;
    if (FAILED(queue_at(queue).handle->GetClockCalibration(&timestamp, &counter))) return std::nullopt;
    return timestamp;
}

}  // namespace visor
