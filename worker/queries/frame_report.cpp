#include "worker/queries/frame_report.hpp"

#include <functional>

#include "worker/blocks/bytes.hpp"
#include "worker/queries/frame_search.hpp"

namespace visor {
namespace {

// frame_costs() holds the GPU zones of all the frames that it is given.
constexpr std::uint64_t frames_at_a_time = 1024;
constexpr std::uint64_t most_frames_at_a_time = 1 << 20;

// Calls `visit` with the frames of one stretch of `range` after another, and with the index of the first that is
// new. One that was in the call before is repeated: it has the work that was submitted at the very edge.
void visit_frame_batches(const Snapshot& snapshot, SiteId set, TimeRange range, const std::stop_token& stop,
                         const std::function<void(std::span<const Frame>, std::size_t)>& visit) {
    const BlockList& blocks = snapshot.blocks({BlockType::frames, raw(set)});
    std::vector<const Block*> waiting;  // the earliest is last
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        if (blocks[index]->range().overlaps(range)) waiting.push_back(&*blocks[index]);
    }
    std::ranges::sort(waiting, std::greater(), [](const Block* block) { return block->range().start; });

    std::vector<const Block*> reading;
    for (Time done = -max_time; !waiting.empty() && !stop.stop_requested();) {
        std::erase_if(reading, [&](const Block* block) { return block->range().end < done; });
        Time until = 0;
        for (std::uint64_t count = 0; !waiting.empty(); waiting.pop_back()) {
            if (count >= frames_at_a_time && waiting.back()->range().start > until) break;
            until = waiting.back()->range().start;
            count += reading.emplace_back(waiting.back())->header().count;
        }
        until = waiting.empty() ? range.end : waiting.back()->range().start - 1;
        std::uint64_t count = 0;
        for (const Block* block : reading) {
            count += block->header().count;
        }
        if (count > most_frames_at_a_time) throw FormatError("over a million frames overlap");
        if (until < range.start) continue;

        const std::vector<Frame> frames = frames_in(snapshot, set, range.within({done, until}));
        visit(frames, std::ranges::upper_bound(frames, done, {}, &Frame::start) - frames.begin());
        done = until;
    }
}

}  // namespace

std::optional<Time> measure_of(const FrameCost& cost, FrameMeasure measure) {
    if (measure == FrameMeasure::gpu) return cost.gpu;
    return measure == FrameMeasure::cpu ? cost.cpu : cost.frame.length();
}

FrameReport survey_frames(const Snapshot& snapshot, const FrameSurvey& survey, const std::stop_token& stop) {
    FrameReport report;
    std::array<TimeTally, 3> all;
    TimeTally chosen;
    const auto take = [&](const FrameCost& cost) {
        for (const FrameMeasure measure : {FrameMeasure::length, FrameMeasure::cpu, FrameMeasure::gpu}) {
            const std::optional<Time> time = measure_of(cost, measure);
            if (!time) continue;
            all[raw(measure)].add(*time);
            if (is_over_budget(*time, snapshot.info.frame_budget)) ++report.measures[raw(measure)].over_budget;
            if (measure != survey.measure || (survey.band && !survey.band->contains(*time))) continue;
            chosen.add(*time);
            report.worst.push_back(cost);
        }
    };
    visit_frame_batches(
        snapshot, survey.set, survey.range, stop, [&](std::span<const Frame> frames, std::size_t first) {
            const std::vector<FrameCost> costs = frame_costs(snapshot, frames);
            for (const FrameCost& cost : std::span(costs).subspan(first)) {
                if (survey.range.contains({cost.frame.start, cost.frame.end})) take(cost);
            }
            std::ranges::stable_sort(report.worst, std::greater(),
                                     [&](const FrameCost& cost) { return measure_of(cost, survey.measure); });
            report.worst.resize(std::min(report.worst.size(), survey.most_worst));
        });
    for (std::size_t measure = 0; measure < all.size(); ++measure) {
        report.measures[measure].spread = all[measure].spread();
    }
    report.slowest_percent = all[raw(FrameMeasure::length)].longest_percent();
    report.histogram = all[raw(survey.measure)].histogram(chosen, survey.bins);
    return report;
}

double frames_covered(const Snapshot& snapshot, SiteId set, TimeRange range, const std::stop_token& stop) {
    double count = 0;
    visit_frame_batches(snapshot, set, range, stop, [&](std::span<const Frame> frames, std::size_t first) {
        for (const Frame& frame : frames.subspan(first)) {
            const auto covered = static_cast<double>(range.within({frame.start, frame.end}).length());
            count += frame.length() > 0 ? covered / static_cast<double>(frame.length()) : 1;
        }
    });
    return count;
}

}  // namespace visor
