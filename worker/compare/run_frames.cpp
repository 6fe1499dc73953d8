#include "worker/compare/run_frames.hpp"

#include <numeric>

#include <fmt/core.h>

#include "worker/blocks/zone_decoder.hpp"
#include "worker/compare/tally.hpp"
#include "worker/queries/frame_search.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/track_blocks.hpp"
#include "worker/wording/format.hpp"

namespace visor::compare {
namespace {

std::vector<TimeRange> united(std::vector<TimeRange> ranges, TimeRange run) {
    std::ranges::sort(ranges, {}, &TimeRange::start);
    std::vector<TimeRange> apart;
    for (const TimeRange given : ranges) {
        const TimeRange range = given.within(run);
        if (range.length() <= 0) continue;
        if (apart.empty() || apart.back().end < range.start) apart.push_back(range);
        apart.back().end = std::max(apart.back().end, range.end);
    }
    return apart;
}

TimeRange extent_of(std::span<const TimeRange> ranges) {
    return {ranges.front().start, ranges.back().end};
}

}  // namespace

RunFrames::RunFrames(const Run& run, bool as_one_frame, std::stop_token stop)
    : run_(run),
      snapshot_(*run.snapshot),
      as_one_frame_(as_one_frame),
      stop_(std::move(stop)),
      set_(leading_frame_set(snapshot_)),
      ranges_(united(run.ranges, {0, snapshot_.range.end})),
      frames_(as_one_frame ? ranges_ : frames_of(set_)) {}

std::vector<TimeRange> RunFrames::frames_of(SiteId set) const {
    std::vector<TimeRange> frames;
    if (ranges_.empty()) return frames;
    const auto add = [&](const Frame& frame) {
        const auto range = std::ranges::lower_bound(ranges_, frame.end, {}, &TimeRange::end);
        if (range == ranges_.end() || !range->contains(range_of(frame)) || !snapshot_.knows(range_of(frame))) return;
        if (frames.size() < max_frames) frames.push_back(range_of(frame));
    };
    visit_records<Frame>(snapshot_, {BlockType::frames, raw(set)}, extent_of(ranges_), add, stop_);
    std::ranges::sort(frames, {}, [](TimeRange frame) { return std::pair(frame.start, frame.end); });
    // A pinned frame is also among the thinned ones.
    const auto overlap = [](TimeRange earlier, TimeRange later) { return later.start < earlier.end; };
    frames.erase(std::unique(frames.begin(), frames.end(), overlap), frames.end());
    return frames;
}

bool RunFrames::touches(TimeRange range) const {
    const auto found = std::ranges::upper_bound(ranges_, range.start, {}, &TimeRange::end);
    return found != ranges_.end() && found->start < range.end;
}

std::string RunFrames::doubt_about(Subject::Kind kind) const {
    const bool end_matters = run_.must_be_whole || touches({snapshot_.range.end - 1, max_time});
    if (snapshot_.truncated && end_matters) return "the capture is truncated";
    for (const Incident& incident : list_of<Incident>(snapshot_)) {
        if (incident.kind == Incident::Kind::crash && end_matters) return "the game crashed";
        if (incident.kind != Incident::Kind::crash && touches(range_of(incident))) return "the game stalled";
    }
    if (!run_.fault.empty()) return run_.fault;
    if (!std::ranges::all_of(ranges_, [&](TimeRange range) { return snapshot_.knows(range); })) {
        return fmt::format("the detail before {} was evicted", format_moment(snapshot_.range.start, millisecond));
    }
    if (frames_.size() >= max_frames) return "it has too many frames; compare a part of it";
    if (ranges_.empty()) return {};
    for (const Gap& gap : gaps_in(snapshot_, run_.must_be_whole ? TimeRange{0, max_time} : extent_of(ranges_))) {
        const bool is_of_kind = gap.context == GpuContextId::none || kind == Subject::Kind::gpu_zone;
        if (!(is_of_kind && touches(range_of(gap))) && (gap.paused || !run_.must_be_whole)) continue;
        const std::string moment = format_moment(gap.start, millisecond);
        return (gap.paused ? "recording was paused at " : "events were dropped at ") + moment;
    }
    return {};
}

std::vector<double> RunFrames::weights(Subject::Kind kind) const {
    std::vector<double> weights(snapshot_.sites.size());
    if (frames_.empty()) return weights;
    const auto add = [&](SiteId site, Time time) {
        if (raw(site) < weights.size()) weights[raw(site)] += static_cast<double>(time) / static_cast<double>(count());
    };
    const auto add_zone = [&](const auto& zone) { add(zone.site, zone.end - zone.start); };
    if (kind == Subject::Kind::gpu_zone) {
        for (const std::uint32_t context : snapshot_.streams(BlockType::gpu_zones)) {
            visit_records<GpuZone>(snapshot_, {BlockType::gpu_zones, context}, gpu_reach(frames_), add_zone, stop_);
        }
        return weights;
    }
    for (const std::uint32_t track : snapshot_.streams(BlockType::zones)) {
        const TrackBlocks blocks(snapshot_, TrackId{track}, extent_of(frames_));
        for (std::size_t index = 0; index < blocks.size() && !stop_.stop_requested(); ++index) {
            if (!touches(blocks[index].range())) continue;
            const ZoneDecoder decoder(blocks[index]);
            for (const Zone& edge : decoder.edges()) {
                add(edge.site, range_of(edge).within(blocks[index].range()).length());
            }
            const auto add_summary = [&](SiteId site, const Summary& summary) { add(site, summary.total); };
            if (!decoder.read_summaries(add_summary)) decoder.read_inner_zones(add_zone);
        }
    }
    return weights;
}

std::vector<std::string> RunFrames::named_frames() const {
    std::vector<std::string> names;
    for (const SiteId set : frame_sets(snapshot_)) {
        if (set != set_ && !snapshot_.site(set).name.empty()) names.push_back(snapshot_.site(set).name);
    }
    return names;
}

// The GPU's results for the last frames of a recording never arrived, which does not mean that they took no time.
std::size_t RunFrames::frames_with_gpu_results() const {
    const auto recent = std::ranges::lower_bound(frames_, snapshot_.range.end - one_second, {}, &TimeRange::end);
    std::vector<Frame> last_frames;
    std::transform(recent, frames_.end(), std::back_inserter(last_frames), [](TimeRange frame) {
        return Frame{0, frame.start, frame.end};
    });
    const std::vector<FrameCost> costs = frame_costs(snapshot_, last_frames);
    const auto pending = std::ranges::find(costs, false, &FrameCost::complete);
    return (recent - frames_.begin()) + (pending - costs.begin());
}

std::vector<Sample> RunFrames::measure(std::span<const Subject> subjects) const {
    std::vector<Sample> samples(subjects.size());
    if (frames_.empty()) return samples;
    const Tally tally{snapshot_, frames_, subjects, samples, stop_};
    tally_zones(tally);
    const bool has_gpu_zones = tally_gpu_zones(tally);
    const std::size_t gpu_frames = has_gpu_zones && !as_one_frame_ ? frames_with_gpu_results() : frames_.size();

    for (std::size_t index = 0; index < subjects.size(); ++index) {
        const Subject& subject = subjects[index];
        std::vector<Time>& times = samples[index].times;
        if (subject.kind == Subject::Kind::frames) {
            if (as_one_frame_) continue;
            const auto add_lengths = [&](const std::vector<TimeRange>& frames) {
                std::ranges::transform(frames, std::back_inserter(times), &TimeRange::length);
            };
            if (subject.name.empty()) add_lengths(frames_);
            for (const SiteId set : frame_sets(snapshot_)) {
                if (!subject.name.empty() && snapshot_.site(set).name == subject.name) add_lengths(frames_of(set));
            }
        } else if (as_one_frame_) {
            times = {std::accumulate(times.begin(), times.end(), Time{0}, capped_sum)};
        } else if (subject.kind == Subject::Kind::gpu_zone) {
            times.resize(gpu_frames);
        }
    }
    return samples;
}

}  // namespace visor::compare
