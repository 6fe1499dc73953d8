#include "client/d3d12/handles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/log.hpp"

using namespace visor;

namespace {

std::uint32_t checked_zones(std::uint32_t count) {
    if (count >= 1 && count <= gpu::most_zones) return count;
    throw std::invalid_argument(
        fmt::format("VisorD3D12Settings: max_zones is {}, not 1 to {}", count, gpu::most_zones));
}

bool times_copy_queues(ID3D12Device& device) {
    D3D12_FEATURE_DATA_D3D12_OPTIONS3 options{};
    return SUCCEEDED(device.CheckFeatureSupport(D3D12_FEATURE_D3D12_OPTIONS3, &options, sizeof options)) &&
           options.CopyQueueTimestampQueriesSupported;
}

}  // namespace

VisorD3D12::VisorD3D12(ID3D12Device& given, const VisorD3D12Settings& settings, gpu::Sink& sink)
    : device(&given),
      adapter(given),
      queries(given, checked_zones(settings.max_zones)),
      timer(sink, queries, settings.max_zones) {}

VisorD3D12::~VisorD3D12() {
    guarded([&] { timer.finish(); });
}

VisorD3D12Queue& VisorD3D12::add_queue(ID3D12CommandQueue* queue, std::string_view name) {
    const auto refusal = [&](const char* cause) {
        return std::runtime_error(fmt::format("the queue \"{}\" has no GPU zones: {}", printable(name), cause));
    };
    if (queue == nullptr) throw refusal("it is null");
    const std::lock_guard lock(mutex_);
    const auto known = std::ranges::find(queues_, queue, &VisorD3D12Queue::handle);
    if (known != queues_.end()) return *known;

    const D3D12_COMMAND_LIST_TYPE type = queue->GetDesc().Type;
    if (type > D3D12_COMMAND_LIST_TYPE_COPY) throw refusal("it is not a direct, compute or copy queue");
    if (type == D3D12_COMMAND_LIST_TYPE_COPY && !times_copy_queues(*device.Get())) {
        throw refusal("this device has no timestamps on copy queues");
    }
    UINT64 ticks_per_second = 0;
    if (FAILED(queue->GetTimestampFrequency(&ticks_per_second)) || ticks_per_second == 0) {
        throw refusal("its clock has no known rate");
    }
    // The timer may ask for the queue's clock as soon as it has the queue.
    const auto number = static_cast<std::uint32_t>(queues_.size());
    queries.set_queue(number, *queue, type);
    timer.add_queue(
        {.name = std::string(name), .api = "Direct3D 12", .period_ns = 1e9 / static_cast<double>(ticks_per_second)});
    return queues_.emplace_back(*this, queue, type, number);
}
