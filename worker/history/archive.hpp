// The blocks that outlive eviction, each sort within a quota of its own:
//
//     pinned   an eighth of the budget    all that overlaps a pin
//     frames   a sixteenth                frame times; the oldest are thinned to the slowest
//     notes    a thirty-second            hitches, sections, bookmarks and pauses
#pragma once

#include <deque>
#include <map>
#include <set>

#include "worker/blocks/block.hpp"
#include "worker/history/pins.hpp"

namespace visor {

// Whether blocks of this type are archived wherever they lie.
bool outlives_detail(BlockType type);

class Archive {
public:
    struct Changes {
        std::set<Series> series;
        std::vector<BlockPtr> released;
    };

    explicit Archive(std::size_t budget_bytes);

    // Offers a block that has been evicted, oldest first. Returns whether it was taken.
    bool take(const BlockPtr& block);
    // `bytes` is what the range has so far. One that would take over half of the quota is not pinned.
    void pin(TimeRange range, double severity, std::size_t bytes);

    const Pins& pins() const { return pins_; }
    // Oldest first.
    std::vector<BlockPtr> blocks(Series series) const;
    std::size_t bytes() const;
    // Or 0.
    std::uint64_t thinned_serial() const { return thinned_ ? thinned_->serial() : 0; }

    // Since the last call.
    Changes take_changes();

private:
    struct Shelf {
        std::size_t quota = 0;
        std::size_t bytes = 0;
        std::deque<BlockPtr> blocks;
        std::size_t loose = 0;  // the newest, which are in no bundle

        void push(const BlockPtr& block);
        BlockPtr pop();
    };

    bool take_if_pinned(const BlockPtr& block);
    void unpin(TimeRange range);
    void bundle_newest(Shelf& shelf);
    void make_room(Shelf& shelf);
    void thin_out(const std::vector<BlockPtr>& blocks);

    Pins pins_;
    Shelf pinned_;
    Shelf frames_;
    Shelf notes_;
    BlockPtr thinned_;  // of the leading frame set, from the start of the run
    Time newest_pinned_ = 0;
    Changes changes_;
};

}  // namespace visor
