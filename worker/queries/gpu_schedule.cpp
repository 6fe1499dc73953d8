#include "worker/queries/gpu_schedule.hpp"

#include "worker/queries/gaps.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

// In resolutions: how far apart two arrows must end, and how long a gap must be for its label.
constexpr Time least_link_distance = 16;
constexpr Time least_idle = 16;
constexpr Time coarsest_resolution = 5 * millisecond;
constexpr std::uint64_t most_decoded_zones = 100'000;
// Work that is submitted in the range may start this much after it.
constexpr Time link_reach = 100 * millisecond;

struct Signal {
    Time time = 0;
    GpuContextId context{};
};

// In order of start, or nothing if there are too many to decode.
std::vector<GpuZone> outermost_zones(const Snapshot& snapshot, GpuContextId context, TimeRange range) {
    const Series series{BlockType::gpu_zones, raw(context)};
    const BlockList& blocks = snapshot.blocks(series);
    std::uint64_t count = 0;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        if (blocks[index]->range().overlaps(range)) count += blocks[index]->header().count;
    }
    std::vector<GpuZone> zones;
    if (count > most_decoded_zones) return zones;
    visit_records<GpuZone>(snapshot, series, range, [&](const GpuZone& zone) {
        if (zone.depth == 0) zones.push_back(zone);
    });
    std::ranges::stable_sort(zones, {}, &GpuZone::start);
    return zones;
}

void add_legible(std::vector<GpuLink>& links, const std::vector<GpuLink>& more, TimeRange range, Time resolution) {
    std::map<GpuContextId, Time> last_ends;
    for (const GpuLink& link : more) {
        if (!range.overlaps({link.start, link.end})) continue;
        const auto [last, is_first] = last_ends.try_emplace(link.signaller, link.end);
        if (!is_first && link.end - last->second < least_link_distance * resolution) continue;
        last->second = link.end;
        links.push_back(link);
    }
}

std::vector<GpuLink> submit_links(GpuContextId context, const std::vector<GpuZone>& zones) {
    std::vector<GpuLink> links;
    for (const GpuZone& zone : zones) {
        if (zone.submitted_on == TrackId::none || (!links.empty() && links.back().start == zone.submitted_at)) continue;
        links.push_back({zone.submitted_at, std::max(zone.start, zone.submitted_at), context, zone.submitted_on});
    }
    return links;
}

// Only between two zones, and not where some may have been lost or evicted.
void add_idle(std::vector<GpuIdle>& idle, const Snapshot& snapshot, GpuContextId context,
              const std::vector<GpuZone>& zones, Time resolution) {
    if (zones.empty()) return;
    const std::vector<Gap> gaps = gaps_in(snapshot, {zones.front().start, zones.back().end});
    Time busy_until = zones.front().end;
    for (const GpuZone& zone : zones) {
        const TimeRange between{std::exchange(busy_until, std::max(busy_until, zone.end)), zone.start};
        const auto hides_zones = [&](const Gap& gap) { return between.overlaps(range_of(gap)); };
        if (between.length() >= least_idle * resolution && snapshot.knows(between) &&
            std::ranges::none_of(gaps, hides_zones)) {
            idle.push_back({context, between});
        }
    }
}

}  // namespace

std::vector<GpuLink> semaphore_links(const Snapshot& snapshot, GpuContextId context, TimeRange range) {
    std::vector<GpuSemaphore> waits =
        records_in<GpuSemaphore>(snapshot, {BlockType::gpu_semaphores, raw(context)}, range);
    std::erase_if(waits, [](const GpuSemaphore& each) { return each.use.signals; });
    if (waits.empty()) return {};

    // Two queues' clocks are placed apart, so a signal can seem to come just after the wait that it ended.
    constexpr Time slack = millisecond;
    std::map<std::pair<std::uint64_t, std::uint64_t>, Signal> signals;
    for (const std::uint32_t stream : snapshot.streams(BlockType::gpu_semaphores)) {
        const auto add = [&](const GpuSemaphore& each) {
            if (each.use.signals) signals[{each.use.semaphore, each.use.value}] = {each.time, GpuContextId{stream}};
        };
        const TimeRange reach{range.start - one_second, range.end + slack};
        visit_records<GpuSemaphore>(snapshot, {BlockType::gpu_semaphores, stream}, reach, add);
    }
    std::vector<GpuLink> links;
    for (const auto& [time, use] : waits) {
        const auto found = signals.lower_bound({use.semaphore, use.value});
        if (found == signals.end() || found->first.first != use.semaphore) continue;
        // A greater value that came later means that the host, or a batch with no zone, met the wait.
        const Signal& signal = found->second;
        if (signal.time > time + (found->first.second == use.value ? slack : 0)) continue;
        links.push_back({std::min(signal.time, time), time, context, TrackId::none, signal.context, use.name});
    }
    return links;
}

GpuSchedule gpu_schedule(const Snapshot& snapshot, TimeRange range, Time resolution) {
    GpuSchedule schedule;
    if (resolution > coarsest_resolution) return schedule;
    const TimeRange reach{range.start - link_reach, range.end + link_reach};
    for (const auto& [id, context] : snapshot.gpu_contexts) {
        const std::vector<GpuZone> zones = outermost_zones(snapshot, id, reach);
        if (zones.empty()) continue;
        const std::vector<GpuLink> submits = submit_links(id, zones);
        // Where submits are closer than this on average, single ones mean nothing.
        if (std::ssize(submits) * 4 * resolution > reach.length()) continue;
        add_legible(schedule.links, submits, range, resolution);
        if (context.info.is_complete) add_idle(schedule.idle, snapshot, id, zones, resolution);
        if (snapshot.gpu_contexts.size() == 1) continue;
        std::vector<GpuLink> waits = semaphore_links(snapshot, id, {range.start, reach.end});
        std::erase_if(waits, [](const GpuLink& link) { return link.signaller == link.context; });
        add_legible(schedule.links, waits, range, resolution);
    }
    std::erase_if(schedule.idle, [&](const GpuIdle& idle) { return !idle.range.overlaps(range); });
    return schedule;
}

}  // namespace visor
