// For the queries: the zone blocks of a track that overlap a range.
#pragma once

#include "worker/history/snapshot.hpp"

namespace visor {

// The snapshot must outlive it.
class TrackBlocks {
public:
    TrackBlocks(const Snapshot& snapshot, TrackId track, TimeRange range);

    std::size_t size() const { return end_ - first_; }
    const Block& operator[](std::size_t index) const { return *blocks_[first_ + index]; }

    // The zones that are open at the end of the last of them, outermost first, each with the end
    // and the state that later blocks give it. With those that end in the blocks, they are all.
    std::vector<Zone> zones_left_open() const;

private:
    Zone follow(Zone open) const;

    const BlockList& blocks_;
    std::size_t first_;
    std::size_t end_;
};

}  // namespace visor
