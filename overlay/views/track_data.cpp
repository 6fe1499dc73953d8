#include "overlay/views/track_data.hpp"

#include <cmath>
#include <unordered_map>

#include "overlay/views/activity_rows.hpp"
#include "overlay/views/gpu_track.hpp"
#include "overlay/views/sample_rows.hpp"
#include "overlay/views/theme.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/landmarks.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

// A game that makes its device again leaves contexts behind. Older ones show only where they have zones.
constexpr std::size_t idle_gpu_rows = 4;
// Narrow neighbours share a bar up to this many resolutions long.
constexpr Time crowd_cell = 4;

class Loader {
public:
    Loader(const Snapshot& snapshot, TimeRange range, Time resolution, const QueryContext& context, Effort effort)
        : snapshot_(snapshot),
          range_(range),
          resolution_(resolution),
          context_(context),
          activities_(snapshot, range, resolution, effort, context.stop, data_),
          samples_(snapshot, effort, context.stop, data_) {}

    TrackData load() {
        data_.history = snapshot_.range;
        data_.range = range_;
        data_.resolution = resolution_;
        data_.evicted = evicted_stretches(snapshot_);
        sort_gaps();
        const SiteId leading = leading_frame_set(snapshot_);
        for (const SiteId set : frame_sets(snapshot_)) {
            add_frames(set, set == leading);
        }
        activities_.add_sections();
        // The thread that ends the frames and the GPU come first, since they matter most.
        const std::vector<Frame> newest = latest_frames(snapshot_, leading, 1);
        const TrackId main = newest.empty() ? TrackId::none : newest.front().track;
        if (snapshot_.tracks.contains(main)) add_thread(snapshot_.track(main), true);
        std::size_t newer = snapshot_.gpu_contexts.size();
        for (const auto& [id, context] : snapshot_.gpu_contexts) {
            add_gpu(id, context, --newer < idle_gpu_rows);
        }
        // Sampling also finds the drivers' threads, which began before the game's own.
        for (const bool with_zones : {true, false}) {
            for (const auto& [id, track] : snapshot_.tracks) {
                if (id != main && has_zones(id) == with_zones) add_thread(track, false);
            }
        }
        data_.gpu_schedule = gpu_schedule(snapshot_, range_, resolution_);
        activities_.add_spans();
        for (const SiteId plot : plots(snapshot_)) {
            add_plot(plot);
        }
        add_messages();
        name_rows();
        return std::move(data_);
    }

private:
    struct Look {
        std::uint32_t label = 0;
        ImU32 color = 0;
    };

    std::uint32_t add_label(std::string text) {
        data_.labels.push_back(std::move(text));
        return static_cast<std::uint32_t>(data_.labels.size() - 1);
    }

    Look look_of(SiteId id) {
        const auto [entry, is_new] = looks_.try_emplace(id);
        if (is_new) entry->second = {add_label(site_name(snapshot_.site(id))), site_color(snapshot_.site(id))};
        return entry->second;
    }

    void sort_gaps() {
        std::vector<Gap> anywhere;
        for (const Gap& gap : gaps_in(snapshot_, range_)) {
            if (gap.context != GpuContextId::none) {
                gaps_[{RowKind::gpu, raw(gap.context)}].push_back(gap);
            } else if (gap.track != TrackId::none) {
                gaps_[{RowKind::thread, raw(gap.track)}].push_back(gap);
            } else {
                anywhere.push_back(gap);
            }
        }
        data_.gaps = merge_gaps(anywhere, resolution_);
    }

    bool joins(const Bar& bar, const Strip& strip) const {
        if (std::max(bar.longest, strip.longest) >= resolution_ || bar.state != strip.state) return false;
        // A spike keeps a bar of its own, so that it shows at any zoom.
        const auto [shorter, longer] = std::minmax(bar.longest, strip.longest);
        if (longer >= resolution_ / 8 && longer / 8 > shorter) return false;
        if (strip.start - bar.end > resolution_ / 2) return false;
        // By cells that are fixed in time, so that crowds do not shimmer as the view pans.
        const Time cell = crowd_cell * resolution_;
        return strip.start / cell == bar.start / cell;
    }

    std::vector<Bar> bars_of(const Lane& lane) {
        std::vector<Bar> bars;
        for (const Strip& strip : lane) {
            const Look look = look_of(strip.site);
            Bar bar{strip.start, strip.end,  strip.busy, strip.longest, strip.count,
                    strip.site,  look.label, look.color, strip.state};
            if (strip.color != 0) bar.color = rgb(strip.color);
            if (strip.name) bar.label = add_label(shown(*strip.name));
            if (bars.empty() || !joins(bars.back(), strip)) {
                bars.push_back(bar);
                continue;
            }
            const Bar earlier = bars.back();
            Bar& crowd = bars.back();
            if (bar.longest > earlier.longest) crowd = bar;
            crowd.start = earlier.start;
            crowd.end = std::max(earlier.end, bar.end);
            crowd.busy = earlier.busy + bar.busy;
            crowd.count = earlier.count + bar.count;
        }
        return bars;
    }

    Row zone_row(RowKey key, const Lanes& lanes) {
        Row row{key};
        for (const Lane& lane : lanes) {
            row.lanes.push_back(bars_of(lane));
        }
        row.gaps = merge_gaps(gaps_[key], resolution_);
        return row;
    }

    void add_frames(SiteId set, bool has_budget) {
        Row row{{RowKind::frames, raw(set)}, set == main_frames ? "Frames" : site_name(snapshot_.site(set))};
        row.frames = frame_columns(snapshot_, set, range_, resolution_, context_.stop);
        const std::string noun = set == main_frames ? "Frame" : row.name;
        for (const FrameColumn& column : row.frames) {
            const Time length = column.slowest.length();
            const bool is_late = has_budget && is_over_budget(length, snapshot_.info.frame_budget);
            row.lanes.resize(1);
            row.lanes[0].push_back({column.range.start, column.range.end, column.range.length(), length, column.count,
                                    SiteId::none, add_label(noun + " " + format_count(column.slowest.number)),
                                    is_late ? colors::over_budget : colors::frame});
        }
        data_.rows.push_back(std::move(row));
    }

    bool has_zones(TrackId track) const { return !snapshot_.blocks({BlockType::zones, raw(track)}).empty(); }

    void add_thread(const Track& track, bool is_leading) {
        Row row = zone_row({RowKind::thread, raw(track.id)},
                           track_lanes(snapshot_, context_.lanes, track.id, range_, resolution_, context_.stop));
        const bool may_go_on = !track.ended && !track.is_fiber && has_zones(track.id);
        if (row.lanes.empty() && samples_.has_any_on(track.id)) {
            row.lanes.emplace_back();
            row.is_minor = !is_leading && !has_zones(track.id);
        }
        if (row.lanes.empty() && row.gaps.empty() && !may_go_on && !activities_.has_any_on(track.id)) return;
        row.name = track_name(track);
        row.is_leading = is_leading;
        activities_.add_track(track, std::move(row));
        samples_.add_beneath(track.id);
    }

    void add_gpu(GpuContextId id, const GpuContext& context, bool even_if_idle) {
        Row row = zone_row({RowKind::gpu, raw(id)},
                           gpu_lanes(snapshot_, context_.lanes, id, range_, resolution_, context_.stop));
        if (row.lanes.empty() && row.gaps.empty() && !even_if_idle) return;
        row.name = gpu_context_name(snapshot_, id);
        row.is_leading = true;
        row.facts = gpu_context_facts(snapshot_, context);
        data_.rows.push_back(std::move(row));
    }

    void add_plot(SiteId plot) {
        Row& row = data_.rows.emplace_back(Row{{RowKind::plot, raw(plot)}, site_name(snapshot_.site(plot))});
        row.unit = snapshot_.site(plot).unit;
        row.is_minor = row.unit != Unit::none;
        row.curve = plot_curve(snapshot_, plot, range_, resolution_, context_.stop);
    }

    void add_messages() {
        if (snapshot_.blocks({BlockType::messages}).empty()) return;
        Row& row = data_.rows.emplace_back(Row{{RowKind::messages}, "Messages"});
        row.messages = message_clusters(snapshot_, range_, resolution_, context_.stop);
        for (MessageCluster& cluster : row.messages) {
            cluster.gravest.text = shown(cluster.gravest.text, 400);
        }
    }

    // Namesakes are numbered among all that the recording has, so that a number does not depend on the view.
    void name_rows() {
        std::map<RowKey, std::string> names;
        std::unordered_map<std::string, std::uint32_t> namesakes;
        const auto add = [&](RowKey key, std::string name) {
            if (const std::uint32_t count = ++namesakes[name]; count > 1) name += " #" + std::to_string(count);
            names.emplace(key, std::move(name));
        };
        for (const auto& [id, track] : snapshot_.tracks) {
            add({RowKind::thread, raw(id)}, "thread " + track_name(track));
        }
        for (const auto& [id, context] : snapshot_.gpu_contexts) {
            add({RowKind::gpu, raw(id)}, "gpu " + gpu_context_name(snapshot_, id));
        }
        constexpr const char* kinds[] = {"frames ", "",      "",       "plot ",   "",         "sections ", "",
                                         "/fibers", "/jobs", "/locks", "/stacks", "/samples", "/cores"};
        static_assert(std::size(kinds) == raw(RowKind::schedule) + 1);
        for (Row& row : data_.rows) {
            const RowKey track = track_of(row.key);
            if (!names.contains(track)) add(track, kinds[raw(track.kind)] + row.name);
            row.layout_name = names[track] + (track == row.key ? "" : kinds[raw(row.key.kind)]);
        }
    }

    const Snapshot& snapshot_;
    TimeRange range_;
    Time resolution_;
    const QueryContext& context_;
    TrackData data_;
    ActivityRows activities_;
    SampleRows samples_;
    std::unordered_map<SiteId, Look> looks_;
    std::map<RowKey, std::vector<Gap>> gaps_;
};

}  // namespace

TrackData load_tracks(const Snapshot& snapshot, TimeRange range, Time resolution, const QueryContext& context,
                      Effort effort) {
    return Loader(snapshot, range, resolution, context, effort).load();
}

std::string format_in_unit(double value, Unit unit) {
    if (unit == Unit::none || !(value >= 0 && value < 1e19)) return format_value(value);
    if (unit == Unit::bytes) return format_bytes(static_cast<std::uint64_t>(value));
    return format_value(std::round(value)) + "%";
}

std::vector<Gap> merge_gaps(const std::vector<Gap>& gaps, Time resolution) {
    std::vector<Gap> merged;
    for (const Gap& gap : gaps) {
        if (merged.empty() || gap.paused != merged.back().paused || gap.start - merged.back().end >= resolution) {
            merged.push_back(gap);
        } else {
            merged.back().end = std::max(merged.back().end, gap.end);
            merged.back().events += gap.events;
        }
    }
    return merged;
}

}  // namespace visor
