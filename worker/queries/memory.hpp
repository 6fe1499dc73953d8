// What the game allocated. The pools are list_of<Pool>(), and each one's usage is the plot of its site.
#pragma once

#include <span>
#include <stop_token>

#include "worker/history/snapshot.hpp"
#include "worker/model/activity.hpp"

namespace visor {

struct MemoryTraffic {
    std::uint64_t allocations = 0;
    std::uint64_t bytes = 0;
    std::uint64_t frees = 0;
    std::uint64_t freed_bytes = 0;
};

// A free counts for the zone that made the allocation.
struct ZoneTraffic {
    SiteId pool{};
    SiteId zone{};  // the innermost that was open; none outside any zone
    MemoryTraffic traffic;
};

// Most bytes first.
std::vector<ZoneTraffic> memory_by_zone(const Snapshot& snapshot, TimeRange range, const std::stop_token& stop = {});

// One for each of `frames`, which are of one set and oldest first. With no pool, of all pools.
std::vector<MemoryTraffic> memory_by_frame(const Snapshot& snapshot, std::span<const Frame> frames,
                                           std::optional<SiteId> pool = {}, const std::stop_token& stop = {});

struct Lifetime {
    Allocation allocation;
    std::optional<Time> freed;
};

// Of all that the pool allocated or freed in the snapshot's range, or holds at its end, in order of allocation.
std::vector<Lifetime> lifetimes(const Snapshot& snapshot, SiteId pool);

// What the pool held just after `time`, oldest first. Null if that is not known, as before the
// snapshot's range, or if the call was cancelled.
std::optional<std::vector<Allocation>> live_allocations(const Snapshot& snapshot, SiteId pool, Time time,
                                                        const std::stop_token& stop = {});

}  // namespace visor
