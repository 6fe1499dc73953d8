// A made-up Direct3D 12 device on a made-up clock, for what Wine cannot show: copy queues, a clock's scale,
// wrap and drift, calibration, work that takes its time, and removal. It knows when each timestamp was truly written.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

struct ID3D12Device;
struct ID3D12CommandQueue;
struct ID3D12GraphicsCommandList;

namespace visor::test {

// Only recording may be done on many threads.
class FakeD3D12 {
public:
    enum class Calibration { right, fails, zero, twelve_seconds_off };
    static constexpr std::int64_t latency_ns = 30'000;  // from an execution until an idle queue starts on it

    struct Run {
        std::int64_t start;
        std::int64_t end;
    };

    explicit FakeD3D12(std::atomic<std::int64_t>& time);
    ~FakeD3D12();

    // Types are those of D3D12_COMMAND_LIST_TYPE. A copy queue has a clock of its own.
    ID3D12Device* device() const;
    ID3D12CommandQueue* make_queue(int type);
    ID3D12GraphicsCommandList* make_list(int type);

    static void work(ID3D12GraphicsCommandList* list, std::int64_t ns);
    static void reset(ID3D12GraphicsCommandList* list);
    // Moves the time on until every queue is idle.
    void drain();
    // The objects that something else still holds.
    int references() const;

    std::uint64_t first_tick = 123'456'789;  // at the time of construction
    double drift_ppm = 0;
    Calibration calibration = Calibration::right;
    bool times_copy_queues = true;
    bool is_removed = false;

    std::vector<Run> runs;              // of each piece of work, in order of execution
    std::vector<std::string> breaches;  // of the API's rules
    int allocators = 0;

    struct State;

private:
    std::unique_ptr<State> state_;
};

}  // namespace visor::test
