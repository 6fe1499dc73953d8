// Where a view gets its snapshots. Any thread may call; neither call waits for the collector.
#pragma once

#include "worker/history/snapshot.hpp"

namespace visor {

class SnapshotSource {
public:
    virtual ~SnapshotSource() = default;

    // Never null. While calls keep coming it is renewed every 30 ms; the first call after a pause
    // can return one that lacks the last second. Hold it only briefly: it keeps evicted blocks alive.
    virtual SnapshotPtr latest() = 0;

    // The newest history that fits in half the budget, to be held for any time. It counts against
    // the budget until it is released. Hold one at a time.
    virtual SnapshotPtr freeze() = 0;

    // The part of the budget that is set aside for a view's LaneCache.
    virtual std::size_t cache_bytes() const = 0;
};

}  // namespace visor
