// Pairs the scheduler's changes, in order of time for each thread, into spans.
#pragma once

#include <map>

#include "worker/blocks/block_builder.hpp"

namespace visor {

class ThreadSpans {
public:
    explicit ThreadSpans(BlockBuilder& builder) : builder_(builder) {}

    void change(TrackId track, Time time, ThreadSpan::State state, std::uint32_t core) {
        end(track, time);
        open_[track] = {time, time, state, core};
    }

    bool knows(TrackId track) const { return open_.contains(track); }

    void end(TrackId track, Time time) {
        if (auto node = open_.extract(track)) store(track, node.mapped(), time);
    }

    // Stores what is known of those that are long, so that a thread which never switches is seen to run.
    void extend(Time time, Time least_length) {
        for (auto& [track, span] : open_) {
            if (time - span.start >= least_length) store(track, span, time);
        }
    }

    // Changes were lost, or will not come.
    void forget() { open_.clear(); }

private:
    void store(TrackId track, ThreadSpan& span, Time end) {
        if (end <= span.start) return;
        builder_.add(Series{BlockType::thread_spans, raw(track)}, ThreadSpan{span.start, end, span.state, span.core});
        span.start = end;
    }

    BlockBuilder& builder_;
    std::map<TrackId, ThreadSpan> open_;
};

}  // namespace visor
