// Allocations, reduced to what a table can list. With no pool, each is of all pools.
#pragma once

#include "worker/queries/memory.hpp"

namespace visor {

void add_traffic(MemoryTraffic& total, const MemoryTraffic& more);

struct HeavyFrames {
    std::uint64_t frames = 0;
    MemoryTraffic total;
    std::vector<std::pair<Frame, MemoryTraffic>> heaviest;  // most bytes allocated first
};

// Of the frames that lie wholly inside `range`. Lists at most `limit`.
HeavyFrames heaviest_frames(const Snapshot& snapshot, SiteId set, TimeRange range, std::optional<SiteId> pool,
                            std::size_t limit, const std::stop_token& stop = {});

struct LiveZone {
    SiteId pool{};
    SiteId zone{};
    std::uint64_t allocations = 0;
    std::uint64_t bytes = 0;
    Time oldest = 0;  // when that one was allocated
};

struct LiveMemory {
    std::uint64_t allocations = 0;
    std::uint64_t bytes = 0;
    std::vector<LiveZone> zones;                         // most bytes first
    std::vector<std::pair<SiteId, Allocation>> largest;  // each with its pool, largest first
};

// Lists at most `limit` allocations. Null if live_allocations() does not know one of the pools.
std::optional<LiveMemory> live_memory(const Snapshot& snapshot, std::optional<SiteId> pool, Time time,
                                      std::size_t limit, const std::stop_token& stop = {});

}  // namespace visor
