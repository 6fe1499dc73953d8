// Moves what the game's threads have written into blocks, a pass at a time. For one thread.
#pragma once

#include <list>

#include "worker/collector/thread_reader.hpp"

namespace visor {

class Collector {
public:
    using ClockReader = std::function<ClockSample()>;

    // `writers` has been started, and not before `origin`, which becomes time 0.
    Collector(WriterSet& writers, const SiteTable& sites, BlockBuilder& builder, ClockReader read_clocks,
              ClockSample origin);

    // Reads what has been written so far, but for the last microseconds' frames and fiber switches.
    void collect();
    // Emits all blocks that are being filled.
    void seal();
    // The last pass, for when the writers have been stopped.
    void finish();

    // When the latest pass began to read.
    Time now() const { return all_.clock.now(); }

private:
    void pass(bool last);
    void learn_tables();
    void merge(Ticks watermark, Ticks horizon);

    WriterSet& writers_;
    const SiteTable& sites_;
    ClockReader read_clocks_;
    Collection all_;
    std::list<ThreadReader> readers_;
    TrackId last_writer_{};
    std::uint64_t gpu_contexts_version_ = 0;
};

}  // namespace visor
