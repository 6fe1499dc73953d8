#include "worker/queries/frame_report.hpp"

#include "worker/queries/frame_search.hpp"

namespace visor {
namespace {

// frame_costs() holds the GPU zones of all the frames that it is given.
constexpr std::size_t frames_at_a_time = 4096;

}  // namespace

std::optional<Time> measure_of(const FrameCost& cost, FrameMeasure measure) {
    if (measure == FrameMeasure::gpu) return cost.gpu;
    return measure == FrameMeasure::cpu ? cost.cpu : cost.frame.length();
}

FrameReport survey_frames(const Snapshot& snapshot, const FrameSurvey& survey, const std::stop_token& stop) {
    std::vector<Frame> frames = frames_in(snapshot, survey.set, survey.range);
    std::erase_if(frames, [&](const Frame& frame) { return !survey.range.contains({frame.start, frame.end}); });
    std::vector<FrameCost> costs;
    for (std::size_t first = 0; first < frames.size() && !stop.stop_requested(); first += frames_at_a_time) {
        // With the frame before, which work that was submitted at the very edge belongs to.
        const std::size_t before = first > 0 ? 1 : 0;
        const std::size_t count = std::min(frames_at_a_time, frames.size() - first);
        const std::vector<FrameCost> more = frame_costs(snapshot, std::span(frames).subspan(first - before, count + before));
        costs.insert(costs.end(), more.end() - static_cast<std::ptrdiff_t>(count), more.end());
    }

    FrameReport report{.slowest_percent = frame_statistics(frames).slowest_percent};
    for (const FrameMeasure measure : {FrameMeasure::length, FrameMeasure::cpu, FrameMeasure::gpu}) {
        TimeTally all;
        TimeTally chosen;
        for (const FrameCost& cost : costs) {
            const std::optional<Time> time = measure_of(cost, measure);
            if (!time) continue;
            all.add(*time);
            if (measure == survey.measure && (!survey.band || survey.band->contains(*time))) chosen.add(*time);
            if (is_over_budget(*time, snapshot.info.frame_budget)) ++report.measures[raw(measure)].over_budget;
        }
        report.measures[raw(measure)].spread = all.spread();
        if (measure == survey.measure) report.histogram = all.histogram(chosen, survey.bins);
    }

    const auto time_of = [&](const FrameCost& cost) { return measure_of(cost, survey.measure).value_or(0); };
    std::erase_if(costs, [&](const FrameCost& cost) { return !measure_of(cost, survey.measure); });
    std::ranges::stable_sort(costs, std::greater(), time_of);
    for (std::size_t bin = 0; bin < report.histogram.all.size(); ++bin) {
        const auto worst = std::ranges::lower_bound(costs, report.histogram.bin(bin).end, std::greater(), time_of);
        report.worst_in_bin.push_back(report.histogram.all[bin] > 0 && worst != costs.end() ? *worst : FrameCost{});
    }
    for (const FrameCost& cost : costs) {
        if (report.worst.size() == survey.most_worst) break;
        if (!survey.band || survey.band->contains(time_of(cost))) report.worst.push_back(cost);
    }
    return report;
}

double frames_covered(const Snapshot& snapshot, SiteId set, TimeRange range) {
    double count = 0;
    for (const Frame& frame : frames_in(snapshot, set, range)) {
        const auto covered = static_cast<double>(range.within({frame.start, frame.end}).length());
        count += frame.length() > 0 ? covered / static_cast<double>(frame.length()) : 1;
    }
    return count;
}

}  // namespace visor
