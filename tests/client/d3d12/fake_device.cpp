#include "tests/client/d3d12/fake_device.hpp"

// In C's view of an interface, a method that nobody calls can be left null.
#define CINTERFACE
#include <d3d12.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <utility>

namespace visor::test {
namespace {

using State = FakeD3D12::State;

struct Counted {
    virtual ~Counted() = default;
    ULONG references = 0;
};

template <typename Interface>
struct Fake : Counted, Interface {
    explicit Fake(State& owner) : Interface{&table}, state(owner) {
        table.AddRef = [](Interface* self) { return ++static_cast<Fake*>(self)->references; };
        table.Release = [](Interface* self) { return --static_cast<Fake*>(self)->references; };
        table.SetName = [](Interface*, const WCHAR*) { return S_OK; };
    }

    std::remove_const_t<std::remove_pointer_t<decltype(Interface::lpVtbl)>> table{};
    State& state;
};

struct Heap : Fake<ID3D12QueryHeap> {
    using Fake::Fake;
    bool is_for_copy = false;
    std::vector<std::optional<std::uint64_t>> values;
};

struct Buffer : Fake<ID3D12Resource> {
    using Fake::Fake;
    std::vector<std::uint64_t> words;
    const void* writer = nullptr;
};

struct Fence : Fake<ID3D12Fence> {
    using Fake::Fake;
    std::uint64_t value = 0;
};

struct Allocator : Fake<ID3D12CommandAllocator> {
    using Fake::Fake;
    std::int64_t busy_until = 0;
};

struct Command {
    std::int64_t work_ns = 0;
    Heap* heap = nullptr;
    UINT first = 0;
    UINT count = 0;
    Buffer* resolved_to = nullptr;  // or it writes a timestamp
    std::size_t word = 0;
};

struct List : Fake<ID3D12GraphicsCommandList> {
    using Fake::Fake;
    D3D12_COMMAND_LIST_TYPE type{};
    Allocator* allocator = nullptr;
    bool is_open = false;
    std::vector<Command> commands;
};

struct Queue : Fake<ID3D12CommandQueue> {
    using Fake::Fake;
    D3D12_COMMAND_LIST_TYPE type{};
    std::int64_t busy_until = 0;

    std::uint64_t rate() const { return type == D3D12_COMMAND_LIST_TYPE_COPY ? 1'000'000'000 : 19'200'000; }
};

using Device = Fake<ID3D12Device>;

}  // namespace

struct FakeD3D12::State {
    template <typename Object>
    Object& make() {
        return static_cast<Object&>(*objects.emplace_back(std::make_unique<Object>(*this)));
    }

    template <typename Interface>
    HRESULT hand_out(Fake<Interface>& object, void** result) const {
        if (owner.is_removed) return DXGI_ERROR_DEVICE_REMOVED;
        ++object.references;
        *result = static_cast<Interface*>(&object);
        return S_OK;
    }

    void require(bool good, const char* rule) const {
        if (!good) owner.breaches.emplace_back(rule);
    }

    std::uint64_t tick_at(std::int64_t when, const Queue& queue) const {
        const double seconds = static_cast<double>(when - born) * (1 + owner.drift_ppm * 1e-6) / 1e9;
        return owner.first_tick + static_cast<std::uint64_t>(seconds * static_cast<double>(queue.rate()));
    }

    void catch_up() {
        while (!steps.empty() && steps.begin()->first <= time) {
            steps.extract(steps.begin()).mapped()();
        }
    }

    void run(const Command& command, std::int64_t when, const Queue& queue) const {
        require(command.heap->is_for_copy == (queue.type == D3D12_COMMAND_LIST_TYPE_COPY),
                "a query heap of the wrong type");
        if (command.resolved_to == nullptr) {
            command.heap->values.at(command.first) = tick_at(when, queue);
            return;
        }
        const void* const writer = std::exchange(command.resolved_to->writer, &queue);
        require(writer == nullptr || writer == &queue, "two queues write one buffer");
        for (UINT index = 0; index < command.count; ++index) {
            const std::optional<std::uint64_t> value = command.heap->values.at(command.first + index);
            require(value.has_value(), "a query is resolved that was never written");
            command.resolved_to->words.at(command.word + index) = value.value_or(0);
        }
    }

    void execute(Queue& queue, const List& list) {
        require(!list.is_open && list.type == queue.type, "a list is open, or of another type than its queue");
        for (const Command& command : list.commands) {
            const std::int64_t when = queue.busy_until += command.work_ns;
            if (command.heap == nullptr) owner.runs.push_back({when - command.work_ns, when});
            if (command.heap != nullptr) steps.emplace(when, [=, this, &queue] { run(command, when, queue); });
        }
        if (list.allocator != nullptr) list.allocator->busy_until = queue.busy_until;
    }

    List& make_list(D3D12_COMMAND_LIST_TYPE type);
    void fill_device();

    FakeD3D12& owner;
    std::atomic<std::int64_t>& time;
    const std::int64_t born = time;
    std::deque<std::unique_ptr<Counted>> objects;
    std::vector<Queue*> queues;
    std::multimap<std::int64_t, std::function<void()>> steps;
    Device& device = make<Device>();
};

List& FakeD3D12::State::make_list(D3D12_COMMAND_LIST_TYPE type) {
    using Self = ID3D12GraphicsCommandList*;
    List& list = make<List>();
    list.type = type;
    list.table.GetType = [](Self self) { return static_cast<List*>(self)->type; };
    list.table.Close = [](Self self) {
        return std::exchange(static_cast<List*>(self)->is_open, false) ? S_OK : E_FAIL;
    };
    list.table.Reset = [](Self self, ID3D12CommandAllocator* allocator, ID3D12PipelineState*) {
        List& own = *static_cast<List*>(self);
        own.commands.clear();
        own.allocator = static_cast<Allocator*>(allocator);
        return std::exchange(own.is_open, true) ? E_FAIL : S_OK;
    };
    list.table.EndQuery = [](Self self, ID3D12QueryHeap* heap, D3D12_QUERY_TYPE, UINT index) {
        static_cast<List*>(self)->commands.push_back({0, static_cast<Heap*>(heap), index});
    };
    list.table.ResolveQueryData = [](Self self, ID3D12QueryHeap* heap, D3D12_QUERY_TYPE, UINT first, UINT count,
                                     ID3D12Resource* to, UINT64 offset) {
        static_cast<List*>(self)->commands.push_back(
            {0, static_cast<Heap*>(heap), first, count, static_cast<Buffer*>(to), offset / 8});
    };
    return list;
}

void FakeD3D12::State::fill_device() {
    using Self = ID3D12Device*;
    device.table.GetAdapterLuid = [](Self, LUID* result) { return &(*result = {~DWORD{0}, -1}); };
    device.table.CheckFeatureSupport = [](Self self, D3D12_FEATURE, void* data, UINT) {
        static_cast<D3D12_FEATURE_DATA_D3D12_OPTIONS3*>(data)->CopyQueueTimestampQueriesSupported =
            static_cast<Device*>(self)->state.owner.times_copy_queues;
        return S_OK;
    };
    device.table.CreateQueryHeap = [](Self self, const D3D12_QUERY_HEAP_DESC* wanted, REFIID, void** result) {
        Heap& heap = static_cast<Device*>(self)->state.make<Heap>();
        heap.is_for_copy = wanted->Type != D3D12_QUERY_HEAP_TYPE_TIMESTAMP;
        heap.values.resize(wanted->Count);
        return heap.state.hand_out(heap, result);
    };
    device.table.CreateCommittedResource = [](Self self, const D3D12_HEAP_PROPERTIES*, D3D12_HEAP_FLAGS,
                                              const D3D12_RESOURCE_DESC* wanted, D3D12_RESOURCE_STATES,
                                              const D3D12_CLEAR_VALUE*, REFIID, void** result) {
        Buffer& buffer = static_cast<Device*>(self)->state.make<Buffer>();
        buffer.words.resize(wanted->Width / 8);
        buffer.table.Map = [](ID3D12Resource* own, UINT, const D3D12_RANGE*, void** data) {
            *data = static_cast<Buffer*>(own)->words.data();
            return S_OK;
        };
        return buffer.state.hand_out(buffer, result);
    };
    device.table.CreateFence = [](Self self, UINT64, D3D12_FENCE_FLAGS, REFIID, void** result) {
        Fence& fence = static_cast<Device*>(self)->state.make<Fence>();
        fence.table.GetCompletedValue = [](ID3D12Fence* own) -> UINT64 {
            Fence& asked = *static_cast<Fence*>(own);
            if (asked.state.owner.is_removed) return UINT64_MAX;
            asked.state.catch_up();
            return asked.value;
        };
        return fence.state.hand_out(fence, result);
    };
    device.table.CreateCommandAllocator = [](Self self, D3D12_COMMAND_LIST_TYPE, REFIID, void** result) {
        Allocator& allocator = static_cast<Device*>(self)->state.make<Allocator>();
        ++allocator.state.owner.allocators;
        allocator.table.Reset = [](ID3D12CommandAllocator* own) {
            const Allocator& asked = *static_cast<Allocator*>(own);
            asked.state.require(asked.busy_until <= asked.state.time, "an allocator is reset in flight");
            return S_OK;
        };
        return allocator.state.hand_out(allocator, result);
    };
    device.table.CreateCommandList = [](Self self, UINT, D3D12_COMMAND_LIST_TYPE type,
                                        ID3D12CommandAllocator* allocator, ID3D12PipelineState*, REFIID,
                                        void** result) {
        List& list = static_cast<Device*>(self)->state.make_list(type);
        list.table.Reset(&list, allocator, nullptr);
        return list.state.hand_out(list, result);
    };
}

FakeD3D12::FakeD3D12(std::atomic<std::int64_t>& time) : state_(new State{*this, time}) {
    state_->fill_device();
}

FakeD3D12::~FakeD3D12() = default;

ID3D12Device* FakeD3D12::device() const {
    return &state_->device;
}

ID3D12CommandQueue* FakeD3D12::make_queue(int type) {
    using Self = ID3D12CommandQueue*;
    Queue& made = *state_->queues.emplace_back(&state_->make<Queue>());
    made.type = static_cast<D3D12_COMMAND_LIST_TYPE>(type);
    made.table.GetDesc = [](Self self, D3D12_COMMAND_QUEUE_DESC* result) {
        return &(*result = {static_cast<Queue*>(self)->type});
    };
    made.table.GetTimestampFrequency = [](Self self, UINT64* rate) {
        *rate = static_cast<Queue*>(self)->rate();
        return S_OK;
    };
    made.table.GetClockCalibration = [](Self self, UINT64* tick, UINT64* /*counter*/) {
        const Queue& queue = *static_cast<Queue*>(self);
        const Calibration kind = queue.state.owner.calibration;
        const std::int64_t error = kind == Calibration::twelve_seconds_off ? 12'000'000'000 : 0;
        *tick = kind == Calibration::zero ? 0 : queue.state.tick_at(queue.state.time + 1'000 + error, queue);
        queue.state.time += 4'000;
        return kind == Calibration::fails || queue.state.owner.is_removed ? E_FAIL : S_OK;
    };
    made.table.ExecuteCommandLists = [](Self self, UINT count, ID3D12CommandList* const* lists) {
        Queue& queue = *static_cast<Queue*>(self);
        queue.busy_until = std::max(queue.busy_until, queue.state.time + latency_ns);
        for (UINT index = 0; index < count; ++index) {
            queue.state.execute(queue, *static_cast<List*>(reinterpret_cast<ID3D12GraphicsCommandList*>(lists[index])));
        }
    };
    made.table.Signal = [](Self self, ID3D12Fence* fence, UINT64 value) {
        const Queue& queue = *static_cast<Queue*>(self);
        queue.state.steps.emplace(queue.busy_until, [=] { static_cast<Fence*>(fence)->value = value; });
        return S_OK;
    };
    return &made;
}

ID3D12GraphicsCommandList* FakeD3D12::make_list(int type) {
    return &state_->make_list(static_cast<D3D12_COMMAND_LIST_TYPE>(type));
}

void FakeD3D12::work(ID3D12GraphicsCommandList* list, std::int64_t ns) {
    static_cast<List*>(list)->commands.push_back({ns});
}

void FakeD3D12::reset(ID3D12GraphicsCommandList* list) {
    static_cast<List*>(list)->commands.clear();
}

void FakeD3D12::drain() {
    for (const Queue* queue : state_->queues) {
        state_->time = std::max(state_->time.load(), queue->busy_until);
    }
}

int FakeD3D12::references() const {
    return static_cast<int>(
        std::ranges::count_if(state_->objects, [](const auto& object) { return object->references != 0; }));
}

}  // namespace visor::test
