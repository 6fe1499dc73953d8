// One Tracy viewer's place in a running history. It holds no block, so a slow viewer keeps none from eviction.
#pragma once

#include <set>

#include "worker/tracy/game/frame_feed.hpp"
#include "worker/tracy/game/gpu_feed.hpp"
#include "worker/tracy/game/lock_feed.hpp"
#include "worker/tracy/game/memory_feed.hpp"
#include "worker/tracy/game/schedule_feed.hpp"
#include "worker/tracy/game/track_feed.hpp"

namespace visor::tracy_wire {

// Each call takes the same history's newest snapshot.
class HistoryFeed {
public:
    static constexpr std::size_t batch_bytes = std::size_t{256} << 10;

    HistoryFeed(const Protocol& protocol, const Snapshot& snapshot);

    // What follows the answer to the handshake.
    Bytes greeting(const Snapshot& snapshot) const;
    // Writes about a batch of the sealed blocks that the viewer lacks. Returns whether that was all.
    bool write_sealed(const Snapshot& snapshot);
    // Writes what has been held back, and that the game has ended.
    void write_end(const Snapshot& snapshot);
    // Whether the viewer's clock has run out.
    bool is_too_long(const Snapshot& snapshot) const { return out_.ticks_of(snapshot.range.end) > Outlet::max_length; }

    void answer(const Snapshot& snapshot, const Query& query);
    // Empty if the viewer was given none with that index.
    std::string parameter_name(std::uint64_t index) const {
        return index < parameters_.size() ? parameters_[index] : "";
    }

    EventWriter& writer() { return out_.writer; }

private:
    using SectionKey = std::pair<Time, std::uint64_t>;

    void pass_evicted(const Snapshot& snapshot);
    void write_block(const Block& block);
    void write_plot(const Block& block);
    void write_section(const Section& section);
    void write_lists(const Snapshot& snapshot);
    void flush(Time time);

    Outlet out_;
    TrackFeed tracks_{out_};
    FrameFeed frames_{out_};
    GpuFeed gpus_{out_};
    LockFeed locks_{out_};
    MemoryFeed memory_{out_};
    ScheduleFeed schedule_{out_};

    std::uint64_t cursor_;  // the serial up to which each block is sent or missed
    std::uint64_t publication_ = 0;
    Time sealed_until_ = 0;
    Time flushed_until_ = 0;
    std::set<SiteId> plots_;
    std::vector<std::string> parameters_;
    std::map<std::string, std::string> tags_;
    std::map<std::string, std::uint64_t> categories_;
    std::map<SectionKey, std::uint32_t> open_sections_;
    std::set<SectionKey> ended_sections_;  // which a list may still have as open
    std::uint32_t section_count_ = 0;
};

}  // namespace visor::tracy_wire
