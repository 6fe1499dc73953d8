#include "worker/queries/memory.hpp"

#include <unordered_map>

#include "worker/queries/records.hpp"

namespace visor {
namespace {

using Live = std::unordered_map<std::uint64_t, Allocation>;

void count(MemoryTraffic& traffic, const MemoryEvent& event) {
    ++(event.kind == MemoryEvent::Kind::freed ? traffic.frees : traffic.allocations);
    (event.kind == MemoryEvent::Kind::freed ? traffic.freed_bytes : traffic.bytes) += event.allocation.size;
}

// The times of the checkpoints, those nearest `time` first.
std::vector<Time> checkpoints_near(const Snapshot& snapshot, SiteId pool, Time time) {
    const BlockList& blocks = snapshot.blocks({BlockType::checkpoints, raw(pool)});
    std::vector<Time> times;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const Time made = blocks[index]->range().start;
        if (snapshot.range.contains(made) && (times.empty() || times.back() != made)) times.push_back(made);
    }
    std::ranges::sort(times, {}, [&](Time made) { return std::abs(made - time); });
    return times;
}

// Null if part of it has been evicted or cut off.
std::optional<Live> read_checkpoint(const Snapshot& snapshot, SiteId pool, Time made, const std::stop_token& stop) {
    Live live;
    std::optional<std::uint64_t> size;
    const auto add = [&](const MemoryEvent& event) {
        if (event.kind == MemoryEvent::Kind::checkpoint) {
            size = event.allocation.size;
            live.clear();
        } else {
            live[event.allocation.address] = event.allocation;
        }
    };
    visit_records<MemoryEvent>(snapshot, {BlockType::checkpoints, raw(pool)}, {made, made}, add, stop);
    return size == live.size() ? std::optional(std::move(live)) : std::nullopt;
}

// Events at the very time of the checkpoint may be on either side of it, and are applied again.
void replay(const Snapshot& snapshot, SiteId pool, Live& live, Time from, Time to, const std::stop_token& stop) {
    const Series series{BlockType::memory, raw(pool)};
    const auto apply = [&](const MemoryEvent& event) {
        if (event.kind == MemoryEvent::Kind::freed) {
            live.erase(event.allocation.address);
        } else {
            live[event.allocation.address] = event.allocation;
        }
    };
    const auto undo = [&](const MemoryEvent& event) {
        const Allocation& allocation = event.allocation;
        if (event.kind == MemoryEvent::Kind::freed && allocation.allocated <= to) live[allocation.address] = allocation;
    };
    if (from <= to) {
        visit_records<MemoryEvent>(snapshot, series, {from, to}, apply, stop);
    } else {
        std::erase_if(live, [&](const auto& entry) { return entry.second.allocated > to; });
        visit_records<MemoryEvent>(snapshot, series, {to + 1, from}, undo, stop);
    }
}

}  // namespace

std::vector<ZoneTraffic> memory_by_zone(const Snapshot& snapshot, TimeRange range, const std::stop_token& stop) {
    std::vector<ZoneTraffic> list;
    for (const SiteId pool : named_streams(snapshot, BlockType::memory)) {
        std::map<SiteId, MemoryTraffic> zones;
        const auto add = [&](const MemoryEvent& event) { count(zones[event.allocation.zone], event); };
        visit_records<MemoryEvent>(snapshot, {BlockType::memory, raw(pool)}, range, add, stop);
        for (const auto& [zone, traffic] : zones) {
            list.push_back({pool, zone, traffic});
        }
    }
    std::ranges::stable_sort(list, std::greater(), [](const ZoneTraffic& zone) { return zone.traffic.bytes; });
    return list;
}

std::vector<MemoryTraffic> memory_by_frame(const Snapshot& snapshot, std::span<const Frame> frames,
                                           std::optional<SiteId> pool, const std::stop_token& stop) {
    std::vector<MemoryTraffic> traffic(frames.size());
    if (frames.empty()) return traffic;
    const auto add = [&](const MemoryEvent& event) {
        const auto frame = std::ranges::lower_bound(frames, event.time, {}, &Frame::end);
        if (frame != frames.end() && frame->start <= event.time) count(traffic[frame - frames.begin()], event);
    };
    for (const SiteId each : pool ? std::vector{*pool} : named_streams(snapshot, BlockType::memory)) {
        visit_records<MemoryEvent>(snapshot, {BlockType::memory, raw(each)}, {frames.front().start, frames.back().end},
                                   add, stop);
    }
    return traffic;
}

std::optional<std::vector<Allocation>> live_allocations(const Snapshot& snapshot, SiteId pool, Time time,
                                                        const std::stop_token& stop) {
    if (time < snapshot.range.start) return std::nullopt;
    std::optional<Live> live;
    Time from = 0;
    for (const Time made : checkpoints_near(snapshot, pool, time)) {
        from = made;
        live = read_checkpoint(snapshot, pool, made, stop);
        if (live) break;
    }
    if (!live) {
        if (snapshot.range.start > 0) return std::nullopt;
        from = 0;
        live.emplace();
    }
    replay(snapshot, pool, *live, from, time, stop);
    if (stop.stop_requested()) return std::nullopt;

    std::vector<Allocation> allocations;
    allocations.reserve(live->size());
    for (const auto& [address, allocation] : *live) {
        allocations.push_back(allocation);
    }
    std::ranges::sort(allocations, {}, [](const Allocation& each) { return std::pair(each.allocated, each.address); });
    return allocations;
}

std::vector<Lifetime> lifetimes(const Snapshot& snapshot, SiteId pool) {
    std::vector<Lifetime> all;
    Live unfreed;
    visit_records<MemoryEvent>(snapshot, {BlockType::memory, raw(pool)}, snapshot.range, [&](const MemoryEvent& event) {
        if (event.kind == MemoryEvent::Kind::freed) {
            all.push_back({event.allocation, event.time});
            unfreed.erase(event.allocation.address);
        } else {
            unfreed[event.allocation.address] = event.allocation;
        }
    });
    for (const Allocation& held :
         live_allocations(snapshot, pool, snapshot.range.end).value_or(std::vector<Allocation>())) {
        unfreed[held.address] = held;
    }
    for (const auto& [address, allocation] : unfreed) {
        all.push_back({allocation});
    }
    std::ranges::stable_sort(
        all, {}, [](const Lifetime& each) { return std::pair(each.allocation.allocated, each.allocation.address); });
    return all;
}

}  // namespace visor
