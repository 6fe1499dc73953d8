#include "worker/reports/stats.hpp"

#include "worker/queries/hitches.hpp"
#include "worker/queries/plots.hpp"

namespace visor {
namespace {

// The queries answer for one range. These add up their answers for the several ranges of a scope.

auto key_of(const SiteStatistics& entry) {
    return std::pair(entry.context, entry.site);
}
Time weight_of(const SiteStatistics& entry) {
    return entry.summary.total;
}
void add(SiteStatistics& sum, const SiteStatistics& entry) {
    sum.summary.add(entry.summary);
}

SiteId key_of(const FlowStatistics& entry) {
    return entry.site;
}
Time weight_of(const FlowStatistics& entry) {
    return entry.ran.total;
}
void add(FlowStatistics& sum, const FlowStatistics& entry) {
    sum.queued.add(entry.queued);
    sum.ran.add(entry.ran);
}

auto key_of(const ZoneTraffic& entry) {
    return std::pair(entry.pool, entry.zone);
}
std::uint64_t weight_of(const ZoneTraffic& entry) {
    return entry.traffic.bytes;
}
void add(MemoryTraffic& sum, const MemoryTraffic& more) {
    sum = {sum.allocations + more.allocations, sum.bytes + more.bytes, sum.frees + more.frees,
           sum.freed_bytes + more.freed_bytes};
}
void add(ZoneTraffic& sum, const ZoneTraffic& entry) {
    add(sum.traffic, entry.traffic);
}

auto key_of(const Blocking& entry) {
    return std::tuple(entry.waiter, entry.holder, entry.holder_zone);
}
Time weight_of(const Blocking& entry) {
    return entry.waited;
}
void add(Blocking& sum, const Blocking& entry) {
    sum.waits += entry.waits;
    sum.waited = Summary::wrapping_sum(sum.waited, entry.waited);
}

SiteId key_of(const LockStatistics& entry) {
    return entry.site;
}
auto weight_of(const LockStatistics& entry) {
    return std::pair(entry.waited, entry.held);
}
void add(LockStatistics& sum, const LockStatistics& entry) {
    sum.holds += entry.holds;
    sum.shared_holds += entry.shared_holds;
    sum.waits += entry.waits;
    sum.held = Summary::wrapping_sum(sum.held, entry.held);
    sum.waited = Summary::wrapping_sum(sum.waited, entry.waited);
    sum.longest_hold = std::max(sum.longest_hold, entry.longest_hold);
    if (entry.longest_wait > sum.longest_wait) sum.longest_wait_at = entry.longest_wait_at;
    sum.longest_wait = std::max(sum.longest_wait, entry.longest_wait);
    sum.blockings.insert(sum.blockings.end(), entry.blockings.begin(), entry.blockings.end());
}

// `entries_of` gives a list for each of `parts`. The result has an entry for each key, heaviest first.
template <typename Parts, typename EntriesOf>
auto summed(const Parts& parts, EntriesOf entries_of) {
    decltype(entries_of(parts.front())) sums;
    std::map<decltype(key_of(sums.front())), std::size_t> places;
    for (const auto& part : parts) {
        for (auto& entry : entries_of(part)) {
            const auto [place, is_new] = places.try_emplace(key_of(entry), sums.size());
            is_new ? sums.push_back(std::move(entry)) : add(sums[place->second], entry);
        }
    }
    std::ranges::stable_sort(sums, std::greater(), [](const auto& entry) { return weight_of(entry); });
    return sums;
}

template <typename Kind, typename Visit>
void visit_in(const Snapshot& capture, const ReportScope& scope, Visit visit, SiteId stream = {}) {
    visit_records<Kind>(capture, {block_type_of<Kind>(), raw(stream)}, scope.extent(), [&](const Kind& record) {
        if (scope.overlaps(range_of(record))) visit(record);
    });
}

// `frames` are oldest first.
std::vector<Frame> frames_within(std::span<const Frame> frames, const ReportScope& scope) {
    std::vector<Frame> within;
    for (const TimeRange range : scope.ranges()) {
        auto frame = std::ranges::lower_bound(frames, range.start, {}, &Frame::start);
        for (; frame != frames.end() && frame->start <= range.end; ++frame) {
            if (frame->end <= range.end) within.push_back(*frame);
        }
    }
    return within;
}

std::vector<SectionStats> sections_in(const Snapshot& capture, const ReportScope& scope,
                                      std::span<const Frame> frames) {
    std::vector<SectionStats> list;
    std::vector<std::vector<TimeRange>> times;
    std::map<std::pair<std::string, std::string>, std::size_t> places;
    for (const Section& section : intervals_in<Section>(capture, scope.extent())) {
        const std::vector<TimeRange> parts = scope.parts_of(range_of(section));
        if (parts.empty()) continue;
        const auto [place, is_new] = places.try_emplace({section.category, section.label}, list.size());
        if (is_new) list.push_back({section.category, section.label});
        times.resize(list.size());
        ++list[place->second].count;
        std::ranges::copy(parts, std::back_inserter(times[place->second]));
    }
    for (std::size_t index = 0; index < list.size(); ++index) {
        const ReportScope own(std::move(times[index]));
        list[index].length = own.length();
        list[index].frames = frame_statistics(frames_within(frames, own));
    }
    return list;
}

// The usage plot has a point or two in a millisecond, so the events are followed instead.
Pool pool_within(const Snapshot& capture, const ReportScope& scope, const Pool& whole) {
    Time known_at = scope.extent().start;
    const auto live = live_allocations(capture, whole.site, known_at);
    Pool pool{.site = whole.site, .in_doubt = whole.in_doubt || !live};
    if (!live) return pool;
    for (const Allocation& allocation : *live) {
        pool.bytes += allocation.size;
        ++pool.allocations;
    }
    const auto follow_until = [&](Time time, bool in_scope) {
        const auto apply = [&](const MemoryEvent& event) {
            const bool freed = event.kind == MemoryEvent::Kind::freed;
            pool.bytes += freed ? -event.allocation.size : event.allocation.size;
            pool.allocations += freed ? -1 : 1;
            if (in_scope) pool.peak_bytes = std::max(pool.peak_bytes, pool.bytes);
        };
        visit_records<MemoryEvent>(capture, {BlockType::memory, raw(pool.site)}, {known_at + 1, time}, apply);
        pool.peak_bytes = std::max(pool.peak_bytes, pool.bytes);
        known_at = time;
    };
    for (const TimeRange range : scope.ranges()) {
        follow_until(range.start, false);
        follow_until(range.end, true);
    }
    return pool;
}

void add_memory(Stats& stats, const ReportScope& scope, std::span<const Frame> frames) {
    const Snapshot& capture = stats.capture;
    const auto zones = summed(scope.ranges(), [&](TimeRange range) { return memory_by_zone(capture, range); });
    for (const Pool& pool : list_of<Pool>(capture)) {
        PoolStats& entry =
            stats.pools.emplace_back(PoolStats{stats.section ? pool_within(capture, scope, pool) : pool});
        for (const ZoneTraffic& zone : zones) {
            if (zone.pool != pool.site) continue;
            add(entry.traffic, zone.traffic);
            if (zone.traffic.allocations > 0) entry.zones.push_back(zone);
        }
        for (const MemoryTraffic& frame : memory_by_frame(capture, frames, pool.site)) {
            entry.mean_per_frame += static_cast<double>(frame.allocations);
            entry.most_per_frame = std::max(entry.most_per_frame, frame.allocations);
        }
        if (!frames.empty()) entry.mean_per_frame /= static_cast<double>(frames.size());
    }
    std::ranges::stable_sort(stats.pools, std::greater(), [](const PoolStats& each) { return each.pool.peak_bytes; });
}

void add_frames(Stats& stats, const ReportScope& scope) {
    const Snapshot& capture = stats.capture;
    const auto frames_of = [&](SiteId set) { return frames_within(frames_in(capture, set, scope.extent()), scope); };
    for (const SiteId set : frame_sets(capture)) {
        if (set != main_frames) stats.named_frames.emplace_back(set, frame_statistics(frames_of(set)));
    }
    const std::vector<Frame> frames = frames_of(main_frames);
    stats.frames = frame_statistics(frames);
    stats.whole_run = run_statistics(capture, main_frames);
    stats.budgets = budget_states(capture, frames);
    stats.sections = sections_in(capture, scope, frames);
    add_memory(stats, scope, frames);
}

void add_tracks(Stats& stats, const ReportScope& scope) {
    const Snapshot& capture = stats.capture;
    for (const auto& [id, track] : capture.tracks) {
        stats.tracks.try_emplace(id);
    }
    stats.zones = summed(scope.ranges(), [&](TimeRange range) {
        ZoneStatistics zones = zone_statistics(capture, range);
        for (const auto& [track, count] : zones.zones_per_track) {
            stats.tracks[track].zones += count;
        }
        return std::move(zones.sites);
    });
    visit_intervals<FiberRun>(capture, {{block_type_of<FiberRun>()}}, scope.extent(), [&](const FiberRun& run) {
        const std::vector<TimeRange> parts = scope.parts_of(range_of(run));
        if (parts.empty() || run.state == ZoneState::cut) return;
        TrackStats& fiber = stats.tracks[run.fiber];
        ++fiber.runs;
        fiber.ran = Summary::wrapping_sum(fiber.ran, ReportScope(parts).length());
        fiber.ran_on.insert(run.thread);
    });
}

std::vector<CpuLoadStats> cpu_load_in(const Snapshot& capture, const ReportScope& scope) {
    constexpr std::string_view prefix = "CPU load: ";
    std::vector<CpuLoadStats> loads;
    for (const SiteId plot : plots(capture)) {
        const Site& site = capture.site(plot);
        if (site.unit != Unit::percent || !site.name.starts_with(prefix)) continue;
        CpuLoadStats load{site.name.substr(prefix.size())};
        double count = 0;
        const auto add_point = [&](const PlotPoint& point) {
            load.mean_percent += (point.value - load.mean_percent) / ++count;
            load.max_percent = std::max(load.max_percent, point.value);
        };
        visit_in<PlotPoint>(capture, scope, add_point, plot);
        if (count > 0) loads.push_back(std::move(load));
    }
    return loads;
}

void add_counts(Stats& stats, const ReportScope& scope) {
    const Snapshot& capture = stats.capture;
    visit_in<Gap>(capture, scope, [&](const Gap& gap) { stats.dropped_events += gap.events; });
    visit_in<Message>(capture, scope, [&](const Message& message) { ++stats.messages.at(message.severity); });
    visit_in<FrameImage>(capture, scope, [&](const FrameImage&) { ++stats.frame_images; });
    for (const Pause& pause : intervals_in<Pause>(capture, scope.extent())) {
        stats.pauses += scope.overlaps(range_of(pause)) ? 1 : 0;
        stats.paused = Summary::wrapping_sum(stats.paused, ReportScope(scope.parts_of(range_of(pause))).length());
    }
}

}  // namespace

std::string Stats::context_name(GpuContextId id) const {
    const auto found = capture.gpu_contexts.find(id);
    return found != capture.gpu_contexts.end() ? found->second.info.name : "";
}

namespace {

void add_stacks(Stats& stats, const ReportScope& scope) {
    const Snapshot& capture = stats.capture;
    stats.code = CodeIndex::of(capture);
    for (const TimeRange range : scope.ranges()) {
        add_samples(stats.samples, capture, {range});
        add_samples(stats.wait_stacks, capture, {range, {}, true});
        for (const std::uint32_t stream : capture.streams(BlockType::samples)) {
            visit_records<Sample>(capture, {BlockType::samples, stream}, range,
                                  [&](const Sample&) { ++stats.tracks[TrackId{stream}].samples; });
        }
        for (const std::uint32_t stream : capture.streams(BlockType::thread_spans)) {
            ScheduledTime& sum = stats.tracks[TrackId{stream}].scheduled;
            const ScheduledTime more = scheduled_time(capture, TrackId{stream}, range);
            sum = {sum.running + more.running, sum.waiting + more.waiting, sum.preempted + more.preempted};
        }
    }
    if (!capture.code.empty()) stats.never_freed = live_by_stack(capture, capture.range.end, std::nullopt);
}

}  // namespace

Stats make_stats(const Snapshot& capture, const std::optional<SectionName>& section) {
    const ReportScope scope = section ? scope_of_sections(capture, *section) : ReportScope({capture.range});
    Stats stats{capture, section, scope.length()};
    add_frames(stats, scope);
    add_tracks(stats, scope);
    add_counts(stats, scope);
    add_stacks(stats, scope);
    stats.gpu_zones = summed(scope.ranges(), [&](TimeRange range) { return gpu_zone_statistics(capture, range); });
    stats.spans = summed(scope.ranges(), [&](TimeRange range) { return span_statistics(capture, range); });
    stats.flows = summed(scope.ranges(), [&](TimeRange range) { return flow_statistics(capture, range); });
    stats.locks = summed(scope.ranges(), [&](TimeRange range) { return lock_statistics(capture, range); });
    for (LockStatistics& lock : stats.locks) {
        lock.blockings = summed(std::array{lock.blockings}, [](const auto& blockings) { return blockings; });
    }
    stats.cpu_load = cpu_load_in(capture, scope);

    // These outlive the detail.
    const ReportScope run = section ? scope : ReportScope({{0, capture.range.end}});
    visit_in<Hitch>(capture, run, [&](const Hitch&) { ++stats.hitches; });
    visit_in<Bookmark>(capture, run, [&](const Bookmark& bookmark) {
        if (!bookmark.asks_for_hitch) stats.bookmarks.push_back(bookmark);
    });
    std::ranges::stable_sort(stats.bookmarks, {}, &Bookmark::time);
    return stats;
}

}  // namespace visor
