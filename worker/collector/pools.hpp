// Follows what each memory pool holds, from the events of any thread in order of time.
#pragma once

#include "worker/collector/allocation_table.hpp"
#include "worker/collector/zone_track.hpp"

namespace visor {

class Pools {
public:
    static constexpr std::size_t max_pools = 1024;

    // Allocations that would take the tables past `limit_bytes` are dropped and counted.
    Pools(BlockBuilder& builder, MarkupReports& reports, std::size_t limit_bytes)
        : builder_(builder), reports_(reports), limit_bytes_(limit_bytes) {}

    void add(const AllocationEvent& event, Origin origin);
    // A hint that the event will be added soon.
    void prefetch(const AllocationEvent& event) const {
        if (const auto found = pools_.find(event.pool); found != pools_.end())
            found->second.live.prefetch(event.address);
    }
    // Events have been lost.
    void doubt();
    // No event before `time` is expected.
    void settle(Time time);
    void checkpoint(Time time);
    void shrink();

    std::vector<Pool> list() const;
    std::size_t memory_bytes() const { return table_bytes_; }

private:
    struct State {
        Pool pool;
        AllocationTable live;
        // Usage is plotted by its peak and its last value in each millisecond.
        std::optional<PlotPoint> peak;
        Time changed_at = 0;
    };
    // An event that makes no sense, unless its counterpart on another thread is about to come: two
    // cores can read their timers out of order, and a game may mark a free just after making it.
    struct Oddity {
        SiteId pool;
        std::uint64_t address;
        Fault fault;
        Origin origin;
        Time expires;
    };

    State* state_of(SiteId site);
    void allocate(State& state, const AllocationEvent& event, const Origin& origin);
    void free(State& state, const AllocationEvent& event, const Origin& origin);
    void discard(State& state);
    bool make_room(State& state);
    void record(State& state, MemoryEvent::Kind kind, const Allocation& allocation);
    void plot(State& state);
    void checkpoint(const State& state);
    void expect_counterpart(const AllocationEvent& event, Fault fault, const Origin& origin, Time patience);
    bool is_counterpart(const AllocationEvent& event, Fault fault, const Origin& origin);
    void report_oddities(Time time);

    BlockBuilder& builder_;
    MarkupReports& reports_;
    const std::size_t limit_bytes_;
    std::size_t table_bytes_ = 0;
    std::map<SiteId, State> pools_;
    std::vector<Oddity> oddities_;
    Time time_ = 0;  // never decreases, so that the records can be replayed in their order
    bool in_doubt_ = false;
};

}  // namespace visor
