#include "worker/queries/events.hpp"

#include "worker/queries/gpu_layout.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/zone_lists.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

using RowKind = EventRow::Kind;
using VisitRow = std::function<void(const EventRow&)>;

void visit_zone_rows(const Snapshot& snapshot, TimeRange range, const VisitRow& visit) {
    for (const std::uint32_t track : snapshot.streams(BlockType::zones)) {
        visit_zones(snapshot, TrackId{track}, range, [&](const Zone& zone) {
            const Annotation& said = zone.annotation;
            visit({RowKind::zone, zone.start, zone.end, track, zone.site, said.name, said.text, zone.state, zone.self,
                   zone.depth, said.value});
        });
    }
    for (const std::uint32_t context : snapshot.streams(BlockType::gpu_zones)) {
        const BlockList& blocks = snapshot.blocks({BlockType::gpu_zones, context});
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            if (!blocks[index]->range().overlaps(range)) continue;
            for (const GpuZone& zone : lay_out_gpu_zones(*blocks[index])) {
                if (!range_of(zone).overlaps(range)) continue;
                visit({RowKind::gpu_zone, zone.start, zone.end, context, zone.site, {}, {}, {}, zone.self, zone.depth});
            }
        }
    }
}

void visit_interval_rows(const Snapshot& snapshot, TimeRange range, const VisitRow& visit) {
    for (const SiteId set : named_streams(snapshot, BlockType::frames)) {
        visit_records<Frame>(snapshot, {BlockType::frames, raw(set)}, range, [&](const Frame& frame) {
            visit({.kind = RowKind::frame,
                   .start = frame.start,
                   .end = frame.end,
                   .stream = raw(frame.track),
                   .site = set,
                   .self = frame.length() - frame.waited,
                   .number = frame.number});
        });
    }
    visit_intervals<Span>(snapshot, {{BlockType::spans}}, range, [&](const Span& span) {
        visit({.kind = RowKind::span,
               .start = span.start,
               .end = span.end,
               .stream = raw(span.began_on),
               .site = span.site,
               .text = span.text,
               .state = span.state,
               .other_track = span.ended_on});
    });
    visit_intervals<Flow>(snapshot, {{BlockType::flows}}, range, [&](const Flow& job) {
        visit({.kind = RowKind::job,
               .start = job.began,
               .end = job.end,
               .stream = raw(job.ran_on),
               .site = job.site,
               .state = job.state,
               .number = job.began - job.start,
               .other_track = job.submitted_on});
    });
    visit_intervals<LockUse>(snapshot, {contended_locks}, range, [&](const LockUse& use) {
        if (use.acquired == use.start || !range.overlaps({use.start, use.acquired})) return;
        visit({RowKind::lock_wait,
               use.start,
               use.acquired,
               raw(use.track),
               use.site,
               {},
               {},
               use.obtained ? ZoneState::whole : use.state});
    });
    visit_intervals<Section>(snapshot, {{BlockType::sections}}, range, [&](const Section& section) {
        visit({RowKind::section, section.start, section.end, 0, {}, section.label, section.category, section.state});
    });
}

void visit_moment_rows(const Snapshot& snapshot, TimeRange range, const VisitRow& visit) {
    for (const SiteId plot : named_streams(snapshot, BlockType::plot)) {
        visit_records<PlotPoint>(snapshot, {BlockType::plot, raw(plot)}, range, [&](const PlotPoint& point) {
            visit({.kind = RowKind::plot, .start = point.time, .end = point.time, .site = plot, .value = point.value});
        });
    }
    visit_records<Message>(snapshot, {BlockType::messages}, range, [&](const Message& message) {
        visit({.kind = RowKind::message,
               .start = message.time,
               .end = message.time,
               .stream = raw(message.track),
               .text = message.text,
               .number = message.severity});
    });
    visit_records<Bookmark>(snapshot, {BlockType::bookmarks}, range, [&](const Bookmark& bookmark) {
        visit({.kind = RowKind::bookmark, .start = bookmark.time, .end = bookmark.time, .text = bookmark.text});
    });
}

}  // namespace

void visit_events(const Snapshot& snapshot, TimeRange range, const VisitRow& visit) {
    visit_zone_rows(snapshot, range, visit);
    visit_interval_rows(snapshot, range, visit);
    visit_moment_rows(snapshot, range, visit);
    visit_records<Gap>(snapshot, {BlockType::gaps}, range, [&](const Gap& gap) {
        visit({.kind = RowKind::gap,
               .start = gap.start,
               .end = gap.end,
               .stream = raw(gap.track),
               .name = "lost events",
               .number = gap.events});
    });
}

std::string_view name_of(const Snapshot& snapshot, const EventRow& row) {
    return row.name.empty() && row.site ? snapshot.site(*row.site).title() : row.name;
}

std::string place_of(const Snapshot& snapshot, const EventRow& row) {
    if (row.kind == RowKind::gpu_zone) {
        const auto found = snapshot.gpu_contexts.find(GpuContextId{row.stream});
        return found != snapshot.gpu_contexts.end() ? found->second.info.name : "";
    }
    if (row.stream == 0) return "";
    const Track& track = snapshot.track(TrackId{row.stream});
    return track.name.empty() ? track_name(track) : track.name;
}

}  // namespace visor
