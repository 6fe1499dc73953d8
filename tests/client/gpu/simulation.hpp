// A made-up GPU and CPU clock, for what software Vulkan hides: scale, offset, wrap, drift, several
// queues and work that takes its time. It knows when each zone truly ran, and what an API forbids.
#pragma once

#include <atomic>
#include <map>
#include <string>
#include <vector>

#include "client/gpu/timer.hpp"

namespace visor::test {

constexpr std::int64_t us = 1'000;
constexpr std::int64_t ms = 1'000 * us;
constexpr std::int64_t second = 1'000 * ms;

struct FakeSink final : gpu::Sink {
    OsTime now() override { return OsTime{time.load()}; }
    GpuContextId add_context(const GpuContextInfo& info) override;
    void update_context(const GpuContextInfo& info) override { contexts.at(raw(info.id) - 1) = info; }
    void remove_context(GpuContextId /*id*/) override { ++removed; }
    void record(const GpuZoneEvent& zone) override { zones.push_back(zone); }
    void record(const GpuSemaphoreEvent& semaphore) override { semaphores.push_back(semaphore); }
    void record(const GpuLossEvent& loss) override { lost += loss.zones; }
    void warn(std::string_view text) override { warnings.emplace_back(text); }
    std::string describe(SiteId site) override { return "site " + std::to_string(raw(site)); }

    std::atomic<std::int64_t> time = 1'000 * second;
    std::vector<GpuContextInfo> contexts;
    std::size_t removed = 0;
    std::vector<GpuZoneEvent> zones;
    std::vector<GpuSemaphoreEvent> semaphores;
    std::uint64_t lost = 0;
    std::vector<std::string> warnings;
};

struct GpuModel {
    double period_ns = 52.08;
    std::uint32_t valid_bits = 36;
    double drift_ppm = 0;
    std::int64_t offset_ns = 123 * second;  // added to the CPU's time
    bool host_reset = true;
    bool calibrates = true;
    std::int64_t calibration_error_ns = 0;
    bool calibrates_to_zero = false;
    std::uint32_t max_zones = 64;
    std::uint32_t queues = 1;

    // The bits above the valid ones are rubbish.
    std::uint64_t timestamp_at(std::int64_t time) const;
    std::int64_t wrap_ns() const;
};

// A game that drives a timer, and the driver under both. Only recording may be done on many threads.
class Simulation final : gpu::QueryDriver {
public:
    struct Zone {
        std::uint64_t id = 0;
        std::uint32_t site = 0;
    };

    class Buffer {
        friend Simulation;
        struct Command {
            std::int64_t work_ns = 0;
            std::uint32_t site = 0;  // not 0 at either end of a zone
            bool is_end = false;
            std::optional<std::uint32_t> slot;
        };
        std::vector<Command> commands_;
    };

    // From a submit until an idle queue starts on it.
    static constexpr std::int64_t latency_ns = 30 * us;

    Simulation(FakeSink& sink, const GpuModel& given);

    // Sites count from 1. Two zones of one site must not be open at once on a queue.
    Zone begin(Buffer& buffer, std::uint32_t site, TrackId track = TrackId{1});
    void end(Buffer& buffer, Zone zone);
    static void work(Buffer& buffer, std::int64_t ns) { buffer.commands_.push_back({ns}); }
    // A whole zone around some work.
    void zone(Buffer& buffer, std::uint32_t site, std::int64_t ns);
    void execute(Buffer& primary, const Buffer& secondary);
    // Empties the buffer, and tells the timer.
    void restart(Buffer& buffer);

    void submit(const std::vector<const Buffer*>& buffers, std::uint32_t queue = 0);
    // Tells the timer of a submit that then does not happen.
    void fail_to_submit(const Buffer& buffer);
    void wait(std::int64_t ns) { sink_.time += ns; }
    // Waits for every queue, and collects.
    void drain();

    // Each breach of the API's rules, each reported zone that is not within the tolerances of a run
    // of its own, and each that starts before its submit.
    std::vector<std::string> faults(std::int64_t position_ns, std::int64_t length_ns) const;

    GpuModel model;
    gpu::Timer timer;
    bool device_lost = false;
    std::uint64_t zones_submitted = 0;
    std::uint64_t resets_on_gpu = 0;
    std::uint64_t reads = 0;

private:
    struct Slot {
        bool ever_reset = false;
        bool is_reset = false;
        std::optional<std::uint64_t> timestamp;
        int pending = 0;  // commands on it that have yet to run
    };

    struct Step {
        std::uint32_t slot = 0;
        std::optional<std::uint64_t> timestamp;  // none for a reset
    };

    struct Queue {
        GpuContextId context{};
        std::int64_t busy_until = 0;
        std::map<std::uint32_t, std::int64_t> open;  // starts, by site
    };

    struct Run {
        GpuContextId context{};
        std::uint32_t site = 0;
        std::int64_t end = 0;
    };

    std::uint64_t reset(std::uint32_t queue, std::span<const gpu::SlotRange> slots, bool in_flight) override;
    bool has_reset(std::uint32_t queue, std::uint64_t ticket) override;
    void read(std::uint32_t queue, std::uint32_t first, std::span<std::optional<std::uint64_t>> timestamps) override;
    // As in Vulkan, where such a pool is reset when it is made.
    bool reads_any_slot() const override { return model.host_reset; }
    std::optional<std::uint64_t> read_clock(std::uint32_t queue) override;

    void schedule(std::int64_t time, Step step);
    void catch_up();

    FakeSink& sink_;
    std::vector<Slot> slots_;
    std::vector<Queue> queues_;
    std::multimap<std::int64_t, Step> steps_;  // by time
    std::multimap<std::int64_t, Run> runs_;    // by start
    std::vector<std::string> breaches_;
};

}  // namespace visor::test
