#include "worker/queries/interval_lanes.hpp"

#include <unordered_map>

#include "worker/blocks/summary.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

auto weight(const auto& interval) {
    return range_of(interval).length();
}

auto weight(const Flow& flow) {
    return flow.end - flow.began;
}

auto weight(const LockUse& use) {
    return std::tuple(use.acquired - use.start, use.contended, use.end - use.start);
}

template <typename Kind>
void merge(Crowd<Kind>& into, const Crowd<Kind>& other) {
    into.range = {std::min(into.range.start, other.range.start), std::max(into.range.end, other.range.end)};
    into.busy = Summary::wrapping_sum(into.busy, other.busy);
    into.count += other.count;
    if (weight(other.chief) > weight(into.chief)) into.chief = other.chief;
}

template <typename Kind>
void sort_outer_first(std::vector<Crowd<Kind>>& crowds) {
    std::ranges::stable_sort(crowds, {},
                             [](const Crowd<Kind>& crowd) { return std::pair(crowd.range.start, -crowd.range.end); });
}

// Takes intervals in any order, and holds a bounded number for each cell of time.
template <typename Kind>
class Gatherer {
public:
    explicit Gatherer(Time resolution) : resolution_(std::max<Time>(resolution, 1)) {}

    void add(TimeRange range, const Kind& interval) {
        Cell& cell = cells_[range.start / resolution_];
        Crowd<Kind> single{range, range.length(), 1, interval};
        if (range.length() >= resolution_ && cell.wide++ < most_interval_lanes) {
            wide_.push_back(std::move(single));
        } else if (cell.crowd) {
            merge(*cell.crowd, single);
        } else {
            cell.crowd = std::move(single);
        }
    }

    // The wide ones choose first, so that they keep their lanes as the narrow ones merge and part.
    CrowdLanes<Kind> lay_out() && {
        CrowdLanes<Kind> lanes(most_interval_lanes);
        sort_outer_first(wide_);
        for (Crowd<Kind>& wide : wide_) {
            lanes[first_free(lanes, wide.range)].push_back(std::move(wide));
        }
        CrowdLanes<Kind> narrow(most_interval_lanes);
        for (auto& [index, cell] : cells_) {
            if (cell.crowd) narrow[first_free(lanes, cell.crowd->range)].push_back(std::move(*cell.crowd));
        }
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
            std::ranges::move(narrow[lane], std::back_inserter(lanes[lane]));
            lanes[lane] = without_overlaps(std::move(lanes[lane]));
        }
        std::erase_if(lanes, [](const Lane& lane) { return lane.empty(); });
        return lanes;
    }

private:
    using Lane = std::vector<Crowd<Kind>>;

    struct Cell {
        std::size_t wide = 0;
        std::optional<Crowd<Kind>> crowd;
    };

    // The last lane takes whatever fits in no other.
    static std::size_t first_free(const CrowdLanes<Kind>& lanes, TimeRange range) {
        const auto is_free = [&](const Lane& lane) {
            const auto next =
                std::ranges::partition_point(lane, [&](const Crowd<Kind>& at) { return at.range.end <= range.start; });
            return next == lane.end() || next->range.start >= range.end;
        };
        return static_cast<std::size_t>(std::find_if(lanes.begin(), lanes.end() - 1, is_free) - lanes.begin());
    }

    Lane without_overlaps(Lane crowds) const {
        sort_outer_first(crowds);
        Lane lane;
        for (Crowd<Kind>& crowd : crowds) {
            if (!lane.empty() && lane.back().range.end - crowd.range.start >= resolution_) {
                merge(lane.back(), crowd);
                continue;
            }
            if (!lane.empty()) lane.back().range.end = std::min(lane.back().range.end, crowd.range.start);
            lane.push_back(std::move(crowd));
        }
        return lane;
    }

    Time resolution_;
    Lane wide_;
    std::unordered_map<Time, Cell> cells_;
};

template <typename Key, typename Kind>
class Gatherers {
public:
    explicit Gatherers(Time resolution) : resolution_(resolution) {}

    Gatherer<Kind>& operator[](const Key& key) { return all_.try_emplace(key, resolution_).first->second; }

    std::map<Key, CrowdLanes<Kind>> lay_out() && {
        std::map<Key, CrowdLanes<Kind>> lanes;
        for (auto& [key, gatherer] : all_) {
            lanes[key] = std::move(gatherer).lay_out();
        }
        return lanes;
    }

private:
    Time resolution_;
    std::unordered_map<Key, Gatherer<Kind>> all_;
};

}  // namespace

std::uint64_t records_to_decode(const Snapshot& snapshot, Series series, TimeRange range) {
    const BlockList& blocks = snapshot.blocks(series);
    std::uint64_t records = 0;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        if (blocks[index]->range().overlaps(range)) records += blocks[index]->header().count;
    }
    return records;
}

LanesByTrack<LockUse> lock_lanes(const Snapshot& snapshot, TimeRange range, Time resolution, bool only_contended,
                                 const std::stop_token& stop) {
    Gatherers<TrackId, LockUse> tracks(resolution);
    const auto add = [&](const LockUse& use) {
        if (use.contended || !only_contended) tracks[use.track].add(range_of(use), use);
    };
    if (only_contended) {
        visit_intervals<LockUse>(snapshot, {contended_locks}, range, add, stop);
    } else {
        visit_intervals<LockUse>(snapshot, {contended_locks, quiet_locks}, range, add, stop);
    }
    return std::move(tracks).lay_out();
}

JobLanes job_lanes(const Snapshot& snapshot, TimeRange range, Time resolution, const std::stop_token& stop) {
    Gatherers<TrackId, Flow> tracks(resolution);
    std::vector<Flow> dequeued;
    const auto add = [&](const Flow& flow) {
        if (flow.ran_on == TrackId::none) return;
        if (const TimeRange run{flow.began, flow.end}; run.overlaps(range)) tracks[flow.ran_on].add(run, flow);
        if (range.overlaps({flow.start, flow.began}) && dequeued.size() <= JobLanes::few) dequeued.push_back(flow);
    };
    visit_intervals<Flow>(snapshot, {{BlockType::flows}}, range, add, stop);
    if (dequeued.size() > JobLanes::few) dequeued.clear();
    return {std::move(tracks).lay_out(), std::move(dequeued)};
}

LanesByTrack<FiberRun> fiber_lanes(const Snapshot& snapshot, TimeRange range, Time resolution,
                                   const std::stop_token& stop) {
    Gatherers<TrackId, FiberRun> tracks(resolution);
    const auto add = [&](const FiberRun& run) {
        tracks[run.thread].add(range_of(run), run);
        tracks[run.fiber].add(range_of(run), run);
    };
    visit_intervals<FiberRun>(snapshot, {{BlockType::fiber_runs}}, range, add, stop);
    return std::move(tracks).lay_out();
}

std::vector<TimeRange> suspensions(const CrowdLanes<FiberRun>& runs, TimeRange range) {
    std::vector<TimeRange> running{{range.end, range.end}};
    for (const auto& lane : runs) {
        std::ranges::transform(lane, std::back_inserter(running), &Crowd<FiberRun>::range);
    }
    std::ranges::sort(running, {}, &TimeRange::start);
    std::vector<TimeRange> between;
    Time from = range.start;
    for (const TimeRange run : running) {
        if (run.start > from && run.start <= range.end) between.push_back({from, run.start});
        from = std::max(from, run.end);
    }
    return between;
}

CrowdLanes<Span> span_lanes(const Snapshot& snapshot, TimeRange range, Time resolution, const std::stop_token& stop) {
    Gatherer<Span> spans(resolution);
    const auto add = [&](const Span& span) { spans.add(range_of(span), span); };
    visit_intervals<Span>(snapshot, {{BlockType::spans}}, range, add, stop);
    return std::move(spans).lay_out();
}

std::map<std::string, CrowdLanes<Section>> section_lanes(const Snapshot& snapshot, TimeRange range, Time resolution,
                                                         TimeRange categories_from, const std::stop_token& stop) {
    Gatherers<std::string, Section> categories(resolution);
    const auto add = [&](const Section& section) {
        Gatherer<Section>& category = categories[section.category];
        if (range_of(section).overlaps(range)) category.add(range_of(section), section);
    };
    const TimeRange both{std::min(range.start, categories_from.start), std::max(range.end, categories_from.end)};
    visit_intervals<Section>(snapshot, {{BlockType::sections}}, both, add, stop);
    return std::move(categories).lay_out();
}

}  // namespace visor
