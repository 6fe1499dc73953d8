#include "tests/fuzz/targets.hpp"
#include "worker/file/excerpt.hpp"
#include "worker/foreign/export.hpp"
#include "worker/queries/call_tree.hpp"
#include "worker/queries/find_zone.hpp"
#include "worker/queries/frame_report.hpp"
#include "worker/queries/frame_search.hpp"
#include "worker/queries/gpu_schedule.hpp"
#include "worker/queries/interval_lanes.hpp"
#include "worker/queries/landmarks.hpp"
#include "worker/queries/lanes.hpp"
#include "worker/queries/plots.hpp"
#include "worker/queries/recent.hpp"
#include "worker/queries/zone_lists.hpp"
#include "worker/reports/gate.hpp"
#include "worker/reports/hitches.hpp"
#include "worker/reports/stats.hpp"
#include "worker/reports/text.hpp"

namespace visor::fuzz {
namespace {

void ask_for_timeline(const Snapshot& snapshot, TimeRange range) {
    const Time resolution = range.length() / 500 + 1;
    LaneCache cache(std::size_t{1} << 20);
    for (const std::uint32_t track : snapshot.streams(BlockType::zones)) {
        track_lanes(snapshot, cache, TrackId{track}, range, resolution);
    }
    for (const std::uint32_t context : snapshot.streams(BlockType::gpu_zones)) {
        gpu_lanes(snapshot, cache, GpuContextId{context}, range, resolution);
    }
    for (const SiteId plot : plots(snapshot)) {
        plot_curve(snapshot, plot, range, resolution);
    }
    gpu_schedule(snapshot, range, resolution);
    lock_lanes(snapshot, range, resolution, false);
    job_lanes(snapshot, range, resolution);
    fiber_lanes(snapshot, range, resolution);
    span_lanes(snapshot, range, resolution);
    section_lanes(snapshot, range, resolution, range);
    frame_columns(snapshot, leading_frame_set(snapshot), range, resolution);
}

void ask_for_analysis(const Snapshot& snapshot) {
    for (const bool is_gpu : {false, true}) {
        const ZoneScope scope{snapshot.range, is_gpu};
        bottom_up_tree(top_down_tree(snapshot, scope));
        find_zones(snapshot, {scope, SiteId{3}});
        child_statistics(snapshot, scope, {SiteId::none});
    }
    survey_frames(snapshot, {leading_frame_set(snapshot), snapshot.range});
    recent_performance(snapshot, leading_frame_set(snapshot));
    find_landmarks(snapshot);
    image_near(snapshot, snapshot.range);
}

void ask_for_reports(const SnapshotPtr& snapshot) {
    const Stats stats = make_stats(*snapshot, std::nullopt);
    to_text(stats);
    to_json(stats);
    to_text(make_hitch_report(*snapshot));
    message_log(*snapshot);
    to_text(run_gate({{"a"}, {"b"}, {.subjects = {{compare::Subject::Kind::frames}}}},
                     [&](const std::string&) { return snapshot; }));
}

void ask_for_exports(const Snapshot& snapshot) {
    OutputFile nowhere;
    nowhere.open("/dev/null", OutputFile::Mode::claim);
    Progress progress;
    TextOutput out(nowhere, progress);
    write_chrome_trace(snapshot, snapshot.range, out);
    write_event_csv(snapshot, snapshot.range, out);
}

}  // namespace

bool ask_everything(const SnapshotPtr& snapshot) {
    const TimeRange all = snapshot->range;
    const TimeRange middle{all.start + all.length() / 4, all.end - all.length() / 2};
    bool is_whole = true;
    // Each by itself, since the first to meet a damaged block would keep it from the others.
    for (const std::function<void()>& ask : std::initializer_list<std::function<void()>>{
             [&] { ask_for_timeline(*snapshot, all); }, [&] { ask_for_timeline(*snapshot, middle); },
             [&] { ask_for_analysis(*snapshot); }, [&] { ask_for_reports(snapshot); },
             [&] { ask_for_exports(*snapshot); }, [&] { excerpt(*snapshot, middle); }}) {
        try {
            ask();
        } catch (const FormatError&) {
            is_whole = false;
        }
    }
    return is_whole;
}

}  // namespace visor::fuzz
