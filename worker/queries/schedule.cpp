#include "worker/queries/schedule.hpp"

#include "worker/queries/records.hpp"

namespace visor {
namespace {

void add_scheduled(ScheduledTime& sum, const Snapshot& snapshot, TrackId thread, TimeRange range) {
    visit_records<ThreadSpan>(snapshot, {BlockType::thread_spans, raw(thread)}, range, [&](const ThreadSpan& span) {
        using State = ThreadSpan::State;
        Time& part = span.state == State::running   ? sum.running
                     : span.state == State::waiting ? sum.waiting
                                                    : sum.preempted;
        part = std::min(max_time, part + std::max<Time>(0, range_of(span).within(range).length()));
    });
}

}  // namespace

std::vector<ThreadSpan> thread_spans_in(const Snapshot& snapshot, TrackId track, TimeRange range,
                                        const std::stop_token& stop) {
    std::vector<ThreadSpan> spans;
    const auto add = [&](const ThreadSpan& span) {
        const bool goes_on = !spans.empty() && spans.back().end == span.start && spans.back().state == span.state &&
                             spans.back().core == span.core;
        goes_on ? void(spans.back().end = span.end) : spans.push_back(span);
    };
    visit_records<ThreadSpan>(snapshot, {BlockType::thread_spans, raw(track)}, range, add, stop);
    return spans;
}

ScheduledTime scheduled_time(const Snapshot& snapshot, TrackId track, TimeRange range) {
    ScheduledTime sum;
    add_scheduled(sum, snapshot, track, range);
    if (!snapshot.track(track).is_fiber || snapshot.streams(BlockType::thread_spans).empty()) return sum;
    for (const FiberRun& run : intervals_in<FiberRun>(snapshot, range)) {
        if (run.fiber == track) add_scheduled(sum, snapshot, run.thread, range_of(run).within(range));
    }
    return sum;
}

}  // namespace visor
