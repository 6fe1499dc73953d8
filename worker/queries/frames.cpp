#include "worker/queries/frames.hpp"

#include <numeric>
#include <utility>

#include "worker/blocks/summary.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

// The GPU is taken to run a frame's work, and the game to read the results, within this of its end.
constexpr Time longest_gpu_delay = 1'000'000'000;
// A context that had no work for this long before a frame is not expected to have any in it.
constexpr Time gpu_idle_after = 100'000'000;
constexpr double busy_share = 0.85;

// One processor's work over consecutive frames, against their lengths.
struct Load {
    double work = 0;
    double length = 0;
    int frames = 0;
    int followed = 0;  // frames whose length took at least half of the change in the work
    Time last_work = 0;
    Time last_length = 0;

    void add(Time frame_work, Time frame_length) {
        const Time change = frame_work - std::exchange(last_work, frame_work);
        const Time response = frame_length - std::exchange(last_length, frame_length);
        if (frames++ > 0 && change != 0 && (change > 0 ? 2 * response >= change : 2 * response <= change)) ++followed;
        work += static_cast<double>(frame_work);
        length += static_cast<double>(frame_length);
    }

    double share() const { return work / length; }
    // By count, so that one hitch cannot decide it.
    bool sets_the_pace() const { return frames > 8 && followed >= 0.7 * (frames - 1); }
};

Time mean_of(std::span<const Time> lengths) {
    return std::accumulate(lengths.begin(), lengths.end(), Time{0}, Summary::wrapping_sum) / std::ssize(lengths);
}

void set_gpu_time(FrameCost& cost, std::vector<TimeRange>& work) {
    std::ranges::sort(work, {}, &TimeRange::start);
    Time busy = 0;
    for (const TimeRange& range : work) {
        busy += std::max<Time>(0, range.end - std::max(range.start, cost.gpu_end));
        cost.gpu_end = std::max(cost.gpu_end, range.end);
    }
    cost.gpu = busy;
}

}  // namespace

std::vector<SiteId> frame_sets(const Snapshot& snapshot) {
    return named_streams(snapshot, BlockType::frames);
}

std::vector<Frame> frame_times_in(const Snapshot& snapshot, SiteId set, TimeRange range) {
    std::vector<Frame> frames = records_in<Frame>(snapshot, {BlockType::frames, raw(set)}, range);
    // A pinned frame is also among the thinned ones.
    const auto same = [](const Frame& a, const Frame& b) { return a.start == b.start && a.number == b.number; };
    frames.erase(std::unique(frames.begin(), frames.end(), same), frames.end());
    return frames;
}

std::vector<Frame> frames_in(const Snapshot& snapshot, SiteId set, TimeRange range) {
    // So that hours of older frame times are not decoded.
    const Time known_from = snapshot.pins.empty() ? max_time : snapshot.pins.front().start;
    range.start = std::max(range.start, std::min(known_from, snapshot.range.start));
    std::vector<Frame> frames = frame_times_in(snapshot, set, range);
    std::erase_if(frames, [&](const Frame& frame) { return !snapshot.knows(range_of(frame)); });
    return frames;
}

TimeRange run_range(const Snapshot& snapshot, SiteId set) {
    const BlockList& blocks = snapshot.blocks({BlockType::frames, raw(set)});
    return {std::min(snapshot.range.start, blocks.empty() ? max_time : blocks[0]->range().start), snapshot.range.end};
}

RunStatistics run_statistics(const Snapshot& snapshot, SiteId set) {
    const TimeRange range = run_range(snapshot, set);
    std::vector<Frame> frames = frame_times_in(snapshot, set, range);
    if (frames.empty()) return {range};
    RunStatistics run{range, frame_statistics(frames)};
    const auto hole = std::adjacent_find(frames.rbegin(), frames.rend(), [](const Frame& later, const Frame& earlier) {
        return later.number > earlier.number + 1;
    });
    if (hole == frames.rend()) return run;
    const Time max = run.frames.max;
    run.frames = frame_statistics({hole.base() - 1, frames.end()});
    run.frames.count = frames.back().number - frames.front().number + 1;
    run.frames.max = max;
    run.estimated = true;
    return run;
}

std::vector<Frame> latest_frames(const Snapshot& snapshot, SiteId set, std::size_t count) {
    const BlockList& blocks = snapshot.blocks({BlockType::frames, raw(set)});
    Time from = max_time;
    for (std::size_t index = blocks.size(), found = 0; index > 0 && found < count;) {
        const Block& block = *blocks[--index];
        found += block.header().count;
        from = block.range().start;
    }
    std::vector<Frame> frames = frames_in(snapshot, set, {from, max_time});
    if (frames.size() > count) frames.erase(frames.begin(), frames.end() - static_cast<std::ptrdiff_t>(count));
    return frames;
}

FrameStatistics frame_statistics(std::span<const Frame> frames) {
    if (frames.empty()) return {};
    std::vector<Time> lengths(frames.size());
    std::ranges::transform(frames, lengths.begin(), &Frame::length);
    std::ranges::sort(lengths);
    const std::size_t count = lengths.size();
    // By nearest rank, so that each is the length of a frame.
    const auto percentile = [&](std::size_t percent) { return lengths[(count * percent + 99) / 100 - 1]; };
    return {count,          mean_of(lengths), percentile(50),
            percentile(99), lengths.back(),   mean_of(std::span(lengths).last((count + 99) / 100))};
}

std::vector<FrameCost> frame_costs(const Snapshot& snapshot, std::span<const Frame> frames) {
    if (frames.empty()) return {};
    std::vector<std::vector<TimeRange>> work(frames.size());
    std::vector<Time> latest_submits;
    const TimeRange reach{frames.front().start - gpu_idle_after, frames.back().end + longest_gpu_delay};
    for (const std::uint32_t context : snapshot.streams(BlockType::gpu_zones)) {
        Time latest = -max_time;
        visit_records<GpuZone>(snapshot, {BlockType::gpu_zones, context}, reach, [&](const GpuZone& zone) {
            latest = std::max(latest, zone.submitted_at);
            const auto frame = std::ranges::lower_bound(frames, zone.submitted_at, {}, &Frame::end);
            if (frame == frames.end() || frame->start > zone.submitted_at) return;
            work[frame - frames.begin()].push_back(range_of(zone));
        });
        latest_submits.push_back(latest);
    }

    std::vector<FrameCost> costs;
    for (std::size_t index = 0; index < frames.size(); ++index) {
        const Frame& frame = frames[index];
        FrameCost& cost = costs.emplace_back(FrameCost{frame, std::max<Time>(0, frame.length() - frame.waited)});
        const auto may_add = [&](Time latest) { return latest <= frame.end && latest >= frame.start - gpu_idle_after; };
        cost.complete =
            snapshot.range.end - frame.end > longest_gpu_delay || std::ranges::none_of(latest_submits, may_add);
        if (cost.complete && !work[index].empty()) set_gpu_time(cost, work[index]);
    }
    return costs;
}

Bound bound_by(std::span<const FrameCost> costs) {
    Load cpu;
    Load gpu;
    for (const FrameCost& cost : costs) {
        if (!cost.gpu) continue;
        cpu.add(cost.cpu, cost.frame.length());
        gpu.add(*cost.gpu, cost.frame.length());
    }
    if (gpu.length == 0) return Bound::unknown;
    // The GPU goes first: a game that does not mark its waits looks busy while it waits for the GPU.
    if (gpu.share() >= busy_share) return Bound::gpu;
    if (cpu.share() >= busy_share) return Bound::cpu;
    // Where the two take turns, neither is busy throughout. Unlike under vsync, the frames then follow the work.
    const Load& larger = gpu.work >= cpu.work ? gpu : cpu;
    if (larger.share() < 0.5 || !larger.sets_the_pace()) return Bound::waiting;
    return &larger == &gpu ? Bound::gpu : Bound::cpu;
}

}  // namespace visor
