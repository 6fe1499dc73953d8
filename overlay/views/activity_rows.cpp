#include "overlay/views/activity_rows.hpp"

#include "overlay/views/theme.hpp"
#include "worker/blocks/records.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

// Decoding these takes about as long as a frame.
constexpr std::uint64_t cheap_records = 100'000;

std::string shown_category(const std::string& category) {
    return category.empty() ? "Sections" : shown(category);
}

// The parts of `ranges` in which one of `bars` is. Both are in order of time.
std::vector<TimeRange> within_bars(const std::vector<TimeRange>& ranges, const std::vector<Bar>& bars) {
    std::vector<TimeRange> parts;
    for (const TimeRange range : ranges) {
        auto bar = std::ranges::partition_point(bars, [&](const Bar& early) { return early.end <= range.start; });
        for (; bar != bars.end() && bar->start < range.end; ++bar) {
            parts.push_back(range.within(bar->range()));
        }
    }
    return parts;
}

// Of jobs that were submitted close together, only the one that was queued longest: their arrows would be one blot.
std::vector<Flow> legible_arrows(std::vector<Flow> flows, Time resolution) {
    const auto queued = [](const Flow& flow) { return flow.began - flow.start; };
    std::ranges::stable_sort(flows, std::greater(), queued);
    std::vector<Flow> arrows;
    for (const Flow& flow : flows) {
        const auto is_near = [&](const Flow& other) { return std::abs(other.start - flow.start) / 6 < resolution; };
        if (queued(flow) >= resolution && std::ranges::none_of(arrows, is_near)) arrows.push_back(flow);
    }
    return arrows;
}

}  // namespace

std::string category_name(const Section& section) {
    return shown_category(section.category);
}

std::string section_name(const Section& section) {
    return section.label.empty() ? "(unnamed)" : shown(section.label);
}

ImU32 lock_color(const LockUse& use, bool is_wait) {
    return is_wait ? colors::lock_wait : use.contended ? colors::contended_hold : colors::quiet_hold;
}

ImU32 name_color(const std::string& name) {
    return site_color({name});
}

ActivityRows::ActivityRows(const Snapshot& snapshot, TimeRange range, Time resolution, Effort effort,
                           std::stop_token stop, TrackData& data)
    : snapshot_(snapshot),
      range_(range),
      resolution_(resolution),
      effort_(effort),
      stop_(std::move(stop)),
      data_(data),
      has_quiet_locks_(is_cheap(quiet_locks, range)) {
    // These can fill a lane beneath every thread, so they merge sooner, to halve the rectangles.
    const Time coarse = 2 * resolution;
    if (affords(contended_locks)) locks_ = lock_lanes(snapshot, range, coarse, !has_quiet_locks_, stop_);
    if (affords({BlockType::flows})) {
        JobLanes jobs = job_lanes(snapshot, range, coarse, stop_);
        jobs_ = std::move(jobs.runs);
        data_.arrows = legible_arrows(std::move(jobs.dequeued), resolution);
    }
    knows_fibers_ = is_recorded(BlockType::fiber_runs) && affords({BlockType::fiber_runs});
    if (knows_fibers_) fibers_ = fiber_lanes(snapshot, range, resolution, stop_);
}

bool ActivityRows::is_cheap(Series series, TimeRange range) const {
    return records_to_decode(snapshot_, series, range) <= cheap_records;
}

bool ActivityRows::affords(Series series) {
    if (effort_ == Effort::thorough || is_cheap(series, range_)) return true;
    data_.is_partial = true;
    return false;
}

bool ActivityRows::is_recorded(BlockType type) const {
    const auto open = snapshot_.lists.find(type);
    return !snapshot_.streams(type).empty() || (open != snapshot_.lists.end() && open->second->header().count > 0);
}

std::uint32_t ActivityRows::label(std::string text) {
    const auto [entry, is_new] = labels_.try_emplace(text, static_cast<std::uint32_t>(data_.labels.size()));
    if (is_new) data_.labels.push_back(std::move(text));
    return entry->second;
}

// `style` finishes the last bar of a lane, and may split it.
template <typename Kind, typename Style>
Row& ActivityRows::add_row(RowKey key, std::string name, const CrowdLanes<Kind>& lanes, Style style) {
    Row& row = data_.rows.emplace_back(Row{key, std::move(name)});
    row.is_minor = true;
    for (const auto& crowds : lanes) {
        std::vector<Bar>& bars = row.lanes.emplace_back();
        for (const Crowd<Kind>& crowd : crowds) {
            // Of a crowd, `longest` only tells whether it is drawn thin.
            Bar& bar = bars.emplace_back(Bar{crowd.range.start, crowd.range.end, crowd.busy, 0, crowd.count});
            bar.state = crowd.count == 1 ? crowd.chief.state : ZoneState::whole;
            bar.activity = static_cast<std::uint32_t>(row.activities.size());
            row.activities.push_back(std::make_shared<const Activity>(crowd.chief));
            if constexpr (requires { crowd.chief.site; }) bar.site = crowd.chief.site;
            style(bars, crowd.chief);
        }
    }
    return row;
}

void ActivityRows::add_sections() {
    if (!is_recorded(BlockType::sections) || !affords({BlockType::sections})) return;
    // A category keeps its row while none of it is in view, so that the rows below do not jump.
    const TimeRange wider = is_cheap({BlockType::sections}, snapshot_.range) ? snapshot_.range : range_;
    for (const auto& [category, lanes] : section_lanes(snapshot_, range_, resolution_, wider, stop_)) {
        const RowKey key{RowKind::sections, static_cast<std::uint32_t>(std::hash<std::string>()(category))};
        add_row(key, shown_category(category), lanes, [&](std::vector<Bar>& bars, const Section& section) {
            bars.back().label = label(section_name(section));
            bars.back().color = name_color(section.label);
        });
    }
}

void ActivityRows::add_spans() {
    if (!is_recorded(BlockType::spans)) return;
    CrowdLanes<Span> lanes;
    if (affords({BlockType::spans})) lanes = span_lanes(snapshot_, range_, resolution_, stop_);
    add_row({RowKind::spans}, "Spans", lanes, [&](std::vector<Bar>& bars, const Span& span) {
        const Site& site = snapshot_.site(span.site);
        bars.back().label = label(span.text.empty() ? site_name(site) : site_name(site) + ": " + shown(span.text));
        bars.back().color = site_color(site);
    });
}

bool ActivityRows::has_any_on(TrackId track) const {
    return locks_.contains(track) || jobs_.contains(track) || fibers_.contains(track);
}

void ActivityRows::add_locks(TrackId track, bool is_leading) {
    bool waited = false;
    const auto style = [&](std::vector<Bar>& bars, const LockUse& use) {
        const auto paint = [&](Bar& bar, bool is_wait) {
            const std::string name = site_name(snapshot_.site(use.site)) + (use.shared ? " (shared)" : "");
            bar.label = label(is_wait ? "wait for " + name : name);
            bar.color = lock_color(use, is_wait);
            bar.is_hollow = use.shared;
        };
        const bool has_wait = use.acquired > use.start || !use.obtained;
        waited |= has_wait;
        Bar& first = bars.back();
        paint(first, has_wait);
        // A use that is too narrow for two parts shows as its wait.
        if (!has_wait || !use.obtained || first.count > 1 || first.end - first.start < resolution_) return;
        Bar hold = first;
        hold.start = first.end = std::clamp(use.acquired, first.start, first.end);
        if (first.state == ZoneState::open) first.state = ZoneState::whole;
        paint(hold, false);
        bars.push_back(hold);
    };
    Row& row =
        add_row({RowKind::locks, raw(track)}, has_quiet_locks_ ? "locks" : "contended locks", locks_[track], style);
    row.is_minor = !(is_leading && waited);
}

// The rows beneath come even if they are empty: the layout keeps those that had something a moment ago.
void ActivityRows::add_track(const Track& track, Row row) {
    if (row.lanes.empty() && has_any_on(track.id)) row.lanes.emplace_back();
    std::vector<TimeRange> suspended;
    if (track.is_fiber && knows_fibers_ && !row.lanes.empty()) {
        suspended = within_bars(suspensions(fibers_[track.id], range_), row.lanes.front());
    }
    row.suspended = suspended;
    const bool is_leading = row.is_leading;
    data_.rows.push_back(std::move(row));

    if (is_recorded(BlockType::fiber_runs)) {
        const auto style = [&](std::vector<Bar>& bars, const FiberRun& run) {
            const std::string name = track_name(snapshot_.track(track.is_fiber ? run.thread : run.fiber));
            bars.back().label = label(name);
            bars.back().color = name_color(name);
        };
        Row& runs =
            add_row({RowKind::fibers, raw(track.id)}, track.is_fiber ? "runs on" : "fibers", fibers_[track.id], style);
        if (runs.lanes.empty() && !suspended.empty()) runs.lanes.emplace_back();
        runs.suspended = std::move(suspended);
    }
    if (is_recorded(BlockType::flows)) {
        add_row({RowKind::jobs, raw(track.id)}, "jobs", jobs_[track.id], [&](std::vector<Bar>& bars, const Flow& flow) {
            bars.back().label = label(site_name(snapshot_.site(flow.site)));
            bars.back().color = site_color(snapshot_.site(flow.site));
        });
    }
    if (is_recorded(BlockType::locks)) add_locks(track.id, is_leading);
}

}  // namespace visor
