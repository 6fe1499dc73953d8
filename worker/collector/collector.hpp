// Moves what the game's threads have written into blocks, a pass at a time. For one thread.
#pragma once

#include <list>
#include <utility>

#include "worker/collector/changed_lists.hpp"
#include "worker/collector/sampled_threads.hpp"

namespace visor {

class Collector {
public:
    using ClockReader = std::function<ClockSample()>;

    // `writers` has been started, and not before `origin`, which becomes time 0. The tables of
    // live allocations may take `allocation_bytes`.
    Collector(WriterSet& writers, const SiteTable& sites, BlockBuilder& builder, ClockReader read_clocks,
              ClockSample origin, std::size_t allocation_bytes);

    // Before the first pass. The facts that are declared later, such as the GPU's name, are listed after these.
    void set_host_facts(std::vector<HostFact> facts) { host_facts_ = std::move(facts); }

    // Reads what has been written so far, but for those of the last microseconds whose order matters.
    void collect();
    // Emits all blocks that are being filled.
    void seal();
    // The same, with open zones reaching to now.
    void seal_open_zones();
    // Stand-ins for the blocks that are being filled, and the lists as they are now.
    std::vector<BlockPtr> tails();
    // Emits the live allocations of each pool.
    void checkpoint();
    // The last pass, for when the writers have been stopped.
    void finish();

    // Returns why it cannot sample, or nothing.
    const std::string& set_sampling(std::uint32_t hz);
    bool is_sampling() const { return sampled_.state().hz > 0; }
    // Of a thread that is being held; see unwind_held_thread().
    StackId stack_of(const void* context);
    // Waits up to `patience` for the symbols of all stacks so far.
    void take_symbols(Time patience) { all_.code.take_symbols(patience); }

    // When the latest pass began to read.
    Time now() const { return all_.clock.now(); }
    Time time_of(Ticks ticks) const { return all_.clock.time_of(ticks); }
    bool is_paused() const { return all_.pauses.is_paused(); }
    std::optional<Origin> last_frame_mark() const { return all_.frames.last_mark(); }
    // The fiber that the thread is running, or the thread itself.
    TrackId present_track(TrackId thread) const;
    std::size_t memory_bytes() const;

    // When the game has called visor_hitch() since the last call.
    std::vector<Time> take_hitch_requests() { return std::exchange(all_.hitch_requests, {}); }

private:
    void pass(bool last);
    void learn_tables();
    std::vector<BlockPtr> changed_lists(bool emitting);
    void merge(Ticks watermark, Ticks horizon);

    WriterSet& writers_;
    const SiteTable& sites_;
    ClockReader read_clocks_;
    Collection all_;
    SampledThreads sampled_{writers_, all_};
    std::list<ThreadReader> readers_;
    TrackId last_writer_{};
    Time merged_until_ = 0;
    std::uint64_t gpu_contexts_version_ = 0;
    std::uint64_t declarations_version_ = 0;
    std::vector<HostFact> host_facts_;
    std::vector<BlockPtr> declared_;
    ChangedLists lists_;
};

}  // namespace visor
