#include "worker/tracy/game/schedule_feed.hpp"

#include <utility>

#include "worker/blocks/records.hpp"

namespace visor::tracy_wire {

void ScheduleFeed::add(const Block& block) {
    const TrackId track{block.series().stream};
    if (!out_.has_thread(track)) return;
    const std::uint32_t thread = out_.thread(track);
    const auto put_each = [&](const auto& samples, Trait trait) {
        for (const auto& sample : samples) {
            out_.stage_stack(sample.callers, sample.address);
            out_.put({.kind = Kind::sample, .traits = trait, .time = sample.time, .thread = thread});
        }
    };
    if (block.series().type == BlockType::samples) return put_each(decode_records<Sample>(block), Trait{});
    if (block.series().type == BlockType::wait_stacks) return put_each(decode_records<WaitStack>(block), waiting);
    for (const ThreadSpan& span : decode_records<ThreadSpan>(block)) {
        if (span.core < running_.size()) pending_.push_back({thread, span});
    }
    if (pending_.size() > std::size_t{1} << 18) flush(max_time);
}

void ScheduleFeed::flush(Time time) {
    std::ranges::stable_sort(pending_, {}, [](const Change& change) { return change.span.start; });
    const auto later = std::ranges::find_if(pending_, [&](const Change& change) { return change.span.start > time; });
    std::for_each(pending_.begin(), later, [this](const Change& change) { apply(change); });
    pending_.erase(pending_.begin(), later);
}

void ScheduleFeed::apply(const Change& change) {
    const ThreadSpan& span = change.span;
    const bool runs = span.state == ThreadSpan::State::running;
    if (runs && running_[span.core] == change.thread) return;
    last_ = std::max(last_, span.start);
    const auto core = static_cast<std::size_t>(std::ranges::find(running_, change.thread) - running_.begin());
    if (core < running_.size()) vacate(core, span.state != ThreadSpan::State::waiting);
    if (!runs) return;
    if (running_[span.core] != 0) vacate(span.core, true);
    running_[span.core] = change.thread;
    out_.put({.kind = Kind::context_switch,
              .time = last_,
              .id = change.thread,
              .value = span.core,
              .mode = scheduling::runnable,
              .extra = scheduling::no_reason});
}

// Other programs are not seen, so the core seems idle.
void ScheduleFeed::vacate(std::size_t core, bool is_runnable) {
    out_.put({.kind = Kind::context_switch,
              .time = last_,
              .thread = std::exchange(running_[core], 0),
              .value = core,
              .mode = is_runnable ? scheduling::runnable : scheduling::asleep,
              .extra = scheduling::no_reason});
}

}  // namespace visor::tracy_wire
