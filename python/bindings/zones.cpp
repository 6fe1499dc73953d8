// Queries of zones and frames.

#include "python/bindings/queries.hpp"
#include "worker/queries/events.hpp"
#include "worker/queries/frame_search.hpp"
#include "worker/queries/frame_work.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/zone_lists.hpp"

namespace visor::python {
namespace {

using SiteIds = std::vector<std::uint32_t>;
using SiteRows = std::vector<std::tuple<std::uint32_t, std::uint64_t, Time, Time, Time, double, Time>>;

SiteRows rows_of(const std::vector<SiteStatistics>& sites) {
    SiteRows rows;
    rows.reserve(sites.size());
    for (const SiteStatistics& each : sites) {
        const Summary& all = each.summary;
        rows.emplace_back(raw(each.site), all.count, all.total, all.min, all.max, all.sum_of_squares, all.self);
    }
    return rows;
}

std::set<SiteId> set_of(const SiteIds& ids) {
    std::set<SiteId> sites;
    for (const std::uint32_t id : ids) {
        sites.insert(SiteId{id});
    }
    return sites;
}

auto sites_from(const HeldSnapshot& snapshot, std::size_t first) {
    std::vector<std::tuple<Text, Text, Text, std::uint32_t, std::uint32_t, bool>> rows;
    for (std::size_t index = first; index < snapshot->sites.size(); ++index) {
        const Site& site = *snapshot->sites[index];
        rows.emplace_back(site.title(), site.function, site.file, site.line, site.color, site.waiting);
    }
    return rows;
}

auto tracks_of(const HeldSnapshot& snapshot) {
    std::vector<std::tuple<std::uint32_t, Text, std::uint64_t, bool>> rows;
    for (const auto& [id, track] : snapshot->tracks) {
        rows.emplace_back(raw(id), place_of(*snapshot, {.stream = raw(id)}), track.os_id, track.is_fiber);
    }
    return rows;
}

auto zones_per_track(const HeldSnapshot& snapshot) {
    std::vector<std::pair<std::uint32_t, std::uint64_t>> rows;
    for (const auto& [track, count] : zone_statistics(*snapshot, snapshot->range).zones_per_track) {
        rows.emplace_back(raw(track), count);
    }
    return rows;
}

auto gpu_contexts_of(const HeldSnapshot& snapshot) {
    std::map<GpuContextId, std::uint64_t> counts;
    for (const SiteStatistics& each : gpu_zone_statistics(*snapshot, snapshot->range)) {
        counts[each.context] += each.summary.count;
    }
    std::vector<std::tuple<Text, std::uint64_t, Text, std::uint32_t>> rows;
    for (const auto& [id, context] : snapshot->gpu_contexts) {
        rows.emplace_back(context.info.name, counts[id], context.info.api,
                          context.submitters.empty() ? 0 : raw(context.submitters.front()));
    }
    return rows;
}

SiteRows statistics(const HeldSnapshot& snapshot, bool on_gpu, Time start, Time end) {
    const TimeRange range = snapshot->range.within({start, end});
    return rows_of(on_gpu ? gpu_zone_statistics(*snapshot, range) : zone_statistics(*snapshot, range).sites);
}

SiteRows children_of(const HeldSnapshot& snapshot, const SiteIds& parents) {
    return rows_of(child_statistics(*snapshot, {snapshot->range}, set_of(parents)));
}

SiteRows in_frame(const HeldSnapshot& snapshot, bool on_gpu, Time start, Time end) {
    return rows_of(on_gpu ? submitted_gpu_statistics(*snapshot, {.start = start, .end = end})
                          : begun_zone_statistics(*snapshot, {start, end}));
}

Integers times_of(const HeldSnapshot& snapshot, bool on_gpu, const SiteIds& sites) {
    Integers rows;
    for (const TimeRange time : zone_times(*snapshot, {snapshot->range, on_gpu}, set_of(sites))) {
        rows.add(time.start, time.length());
    }
    return rows;
}

SiteIds frame_sets_of(const HeldSnapshot& snapshot) {
    return snapshot->streams(BlockType::frames);
}

Integers frames_of(const HeldSnapshot& snapshot, std::optional<std::uint32_t> set) {
    Integers rows;
    for (const Frame& frame :
         frames_in(*snapshot, set ? SiteId{*set} : leading_frame_set(*snapshot), snapshot->range)) {
        if (snapshot->range.contains({frame.start, frame.end})) rows.add(frame.start, frame.end, frame.number);
    }
    return rows;
}

}  // namespace

void add_zone_queries(nanobind::class_<HeldSnapshot>& snapshot) {
    snapshot.def("sites", sites_from, Unlocked())
        .def("tracks", tracks_of, Unlocked())
        .def("zones_per_track", zones_per_track, Unlocked())
        .def("gpu_contexts", gpu_contexts_of, Unlocked())
        .def("statistics", statistics, Unlocked())
        .def("children", children_of, Unlocked())
        .def("in_frame", in_frame, Unlocked())
        .def("zone_times", times_of, Unlocked())
        .def("frame_sets", frame_sets_of, Unlocked())
        .def("frames", frames_of, nanobind::arg().none(), Unlocked());
}

}  // namespace visor::python
