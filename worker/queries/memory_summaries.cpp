#include "worker/queries/memory_summaries.hpp"

#include "worker/queries/frames.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

// Keeps the `limit` with the least keys, in order.
template <typename Item>
void keep_first(std::vector<Item>& items, std::size_t limit, auto key) {
    const auto end = items.begin() + static_cast<std::ptrdiff_t>(std::min(limit, items.size()));
    std::ranges::partial_sort(items, end, {}, key);
    items.erase(end, items.end());
}

}  // namespace

void add_traffic(MemoryTraffic& total, const MemoryTraffic& more) {
    total.allocations += more.allocations;
    total.bytes += more.bytes;
    total.frees += more.frees;
    total.freed_bytes += more.freed_bytes;
}

HeavyFrames heaviest_frames(const Snapshot& snapshot, SiteId set, TimeRange range, std::optional<SiteId> pool,
                            std::size_t limit, const std::stop_token& stop) {
    std::vector<Frame> frames = frames_in(snapshot, set, range);
    std::erase_if(frames, [&](const Frame& frame) { return !range.contains(range_of(frame)); });
    const std::vector<MemoryTraffic> traffic = memory_by_frame(snapshot, frames, pool, stop);
    HeavyFrames heavy{frames.size()};
    for (std::size_t index = 0; index < frames.size(); ++index) {
        add_traffic(heavy.total, traffic[index]);
        heavy.heaviest.emplace_back(frames[index], traffic[index]);
    }
    keep_first(heavy.heaviest, limit,
               [](const auto& entry) { return std::pair(~entry.second.bytes, entry.first.start); });
    return heavy;
}

std::optional<LiveMemory> live_memory(const Snapshot& snapshot, std::optional<SiteId> pool, Time time,
                                      std::size_t limit, const std::stop_token& stop) {
    LiveMemory live;
    for (const Pool& each : list_of<Pool>(snapshot)) {
        if (each.site != pool.value_or(each.site)) continue;
        std::optional<std::vector<Allocation>> allocations = live_allocations(snapshot, each.site, time, stop);
        if (!allocations) return std::nullopt;
        std::map<SiteId, LiveZone> zones;
        for (const Allocation& allocation : *allocations) {
            const LiveZone first{each.site, allocation.zone, 0, 0, allocation.allocated};
            LiveZone& zone = zones.try_emplace(allocation.zone, first).first->second;
            ++zone.allocations;
            zone.bytes += allocation.size;
        }
        for (const auto& [site, zone] : zones) {
            live.allocations += zone.allocations;
            live.bytes += zone.bytes;
            live.zones.push_back(zone);
        }
        const auto largest_first = [](const Allocation& at) { return std::pair(~at.size, at.allocated); };
        keep_first(*allocations, limit, largest_first);
        for (const Allocation& allocation : *allocations) {
            live.largest.emplace_back(each.site, allocation);
        }
        keep_first(live.largest, limit, [&](const auto& entry) { return largest_first(entry.second); });
    }
    std::ranges::stable_sort(live.zones, std::greater(), &LiveZone::bytes);
    return live;
}

}  // namespace visor
