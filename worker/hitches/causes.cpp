#include "worker/hitches/causes.hpp"

#include "worker/hitches/critical_path.hpp"
#include "worker/queries/frame_work.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

constexpr std::size_t max_rows = Hitch::max_causes / 2;

// Zero if there are no items.
template <typename Item, typename Measure>
auto median_of(const std::vector<Item>& items, Measure measure) {
    std::vector<decltype(measure(items.front()))> values(items.size());
    std::ranges::transform(items, values.begin(), measure);
    std::ranges::sort(values);
    return values.empty() ? 0 : values[(values.size() - 1) / 2];
}

Cause cause_of(const Snapshot& snapshot, const CostKey& key, const Cost& cost) {
    Cause cause{key.kind, key.site, key.route, key.route_site};
    cause.time = cost.time;
    if (!cost.tracks.empty()) {
        cause.track = std::ranges::max_element(cost.tracks, {}, [](const auto& entry) { return entry.second; })->first;
        cause.place = snapshot.track(cause.track).name;
    } else if (const auto context = snapshot.gpu_contexts.find(key.context); context != snapshot.gpu_contexts.end()) {
        cause.place = context->second.info.name;
    }
    return cause;
}

// Keeps the rows that changed the most, either way, and sums up the rest.
void abridge(std::vector<Cause>& causes) {
    const auto weight = [](const Cause& cause) { return std::pair(std::abs(cause.excess()), cause.time); };
    std::ranges::stable_sort(causes, std::greater(), weight);
    Cause rest{Cause::Kind::other};
    const bool too_many = causes.size() > max_rows;
    for (; too_many && causes.size() >= max_rows; causes.pop_back()) {
        rest.time += causes.back().time;
        rest.typical += causes.back().typical;
    }
    std::ranges::stable_sort(causes, std::greater(), &Cause::excess);
    if (too_many) causes.push_back(rest);
}

template <typename Measure>
std::vector<Cause> compare_frames(const Snapshot& snapshot, const Frame& frame, std::span<const Frame> typical,
                                  Measure measure) {
    Costs slow = measure(frame);
    std::vector<Costs> usual;
    for (const Frame& other : typical) {
        for (const auto& [key, cost] : usual.emplace_back(measure(other))) {
            slow.try_emplace(key, Cost{0, cost.tracks});
        }
    }
    std::vector<Cause> causes;
    for (const auto& entry : slow) {
        Cause cause = cause_of(snapshot, entry.first, entry.second);
        cause.typical = median_of(usual, [&](const Costs& costs) {
            const auto found = costs.find(entry.first);
            return found != costs.end() ? found->second.time : 0;
        });
        if (cause.time > 0 || cause.typical > 0) causes.push_back(std::move(cause));
    }
    abridge(causes);
    return causes;
}

using AllocationCounts = std::map<std::pair<SiteId, TrackId>, std::uint64_t>;

AllocationCounts allocations_in(const Snapshot& snapshot, const Frame& frame) {
    AllocationCounts counts;
    for (const std::uint32_t pool : snapshot.streams(BlockType::memory)) {
        visit_records<MemoryEvent>(snapshot, {BlockType::memory, pool}, range_of(frame), [&](const MemoryEvent& event) {
            if (event.kind == MemoryEvent::Kind::allocated) ++counts[{event.allocation.zone, event.allocation.track}];
        });
    }
    return counts;
}

void add_allocations(std::vector<Cause>& causes, const Snapshot& snapshot, const Frame& frame,
                     std::span<const Frame> typical) {
    AllocationCounts slow = allocations_in(snapshot, frame);
    std::vector<AllocationCounts> usual;
    for (const Frame& other : typical) {
        usual.push_back(allocations_in(snapshot, other));
    }
    for (Cause& cause : causes) {
        if (cause.kind != Cause::Kind::zone && cause.kind != Cause::Kind::unmarked) continue;
        cause.allocations = slow[{cause.site, cause.track}];
        cause.typical_allocations = median_of(usual, [&](const AllocationCounts& counts) {
            // A job's zone usually runs on another track.
            std::uint64_t sum = 0;
            for (const auto& [place, count] : counts) {
                const bool same_track = place.second == cause.track || cause.route == Cause::Route::job;
                if (place.first == cause.site && same_track) sum += count;
            }
            return sum;
        });
    }
}

// Of the zones on other tracks that compiled shaders and ended in the frame: the site and track with most time in it.
Cause compilation_during(const Snapshot& snapshot, const Frame& frame) {
    Cause longest{.kind = Cause::Kind::zone, .route = Cause::Route::meanwhile};
    for (const std::uint32_t stream : snapshot.streams(BlockType::zones)) {
        const TrackId track{stream};
        if (track == frame.track) continue;
        std::map<SiteId, Time> times;
        for (const Zone& zone : zones_in(snapshot, track, range_of(frame))) {
            if (!snapshot.site(zone.site).compiles || zone.state != ZoneState::whole || zone.end > frame.end) continue;
            const Time time = times[zone.site] += range_of(frame).within(range_of(zone)).length();
            if (time <= longest.time) continue;
            longest.site = zone.site;
            longest.track = track;
            longest.time = time;
        }
    }
    longest.place = longest.time > 0 ? snapshot.track(longest.track).name : "";
    return longest;
}

// Translation layers and many engines compile on one thread while another, which presents, waits for it in a call that
// has no zone. If compiling is no part of the typical frames, and as long as most of that thread's excess, it is named.
void add_compilation(std::vector<Cause>& causes, const Snapshot& snapshot, const Frame& frame,
                     std::span<const Frame> typical) {
    if (causes.empty() || causes.front().kind != Cause::Kind::unmarked) return;
    const auto compiles = [&](const SiteStatistics& row) { return snapshot.site(row.site).compiles; };
    if (std::ranges::none_of(zone_statistics(snapshot, {frame.start - one_second, frame.end}).sites, compiles)) return;
    Cause& unmarked = causes.front();
    Cause compilation = compilation_during(snapshot, frame);
    compilation.time = std::min(compilation.time, unmarked.excess());
    const auto share = [](const Cause& cause, const Frame& of) { return 2 * cause.time > of.length(); };
    const auto is_busy = [&](const Frame& other) { return share(compilation_during(snapshot, other), other); };
    if (compilation.time <= unmarked.excess() / 3 * 2 || std::ranges::any_of(typical, is_busy)) return;
    unmarked.time -= compilation.time;
    causes.insert(causes.begin(), std::move(compilation));
}

}  // namespace

std::vector<Cause> cpu_causes(const Snapshot& snapshot, const Frame& frame, std::span<const Frame> typical) {
    // Bounds the work, and is the same for all the frames so that they are compared alike.
    const Time least_followed = frame.length() / 128;
    std::vector<Cause> causes = compare_frames(
        snapshot, frame, typical, [&](const Frame& each) { return critical_path(snapshot, each, least_followed); });
    add_allocations(causes, snapshot, frame, typical);
    add_compilation(causes, snapshot, frame, typical);
    return causes;
}

std::vector<Cause> gpu_causes(const Snapshot& snapshot, const Frame& frame, std::span<const Frame> typical) {
    return compare_frames(snapshot, frame, typical, [&](const Frame& each) {
        Costs costs;
        for (const auto& [site, context, summary, work] : submitted_gpu_statistics(snapshot, each)) {
            costs[{.kind = Cause::Kind::gpu_zone, .site = site, .context = context}].time = summary.self;
        }
        return costs;
    });
}

}  // namespace visor
