// The sealed blocks of events in a running recording's snapshot, in the order in which they were sealed.
#pragma once

#include <queue>

#include "worker/history/snapshot.hpp"

namespace visor {

// A block can begin this long before the end of one that was sealed earlier.
constexpr Time overlap_of_blocks = one_second + 100 * millisecond;

// The snapshot must outlive it.
class OldestFirst {
public:
    // Those after `serial`, but for the thinned frames.
    OldestFirst(const Snapshot& snapshot, std::uint64_t serial) : newest_(snapshot.ledger.newest_serial) {
        const auto is_past = [&](const BlockPtr& block) { return block->serial() <= serial; };
        for (const auto& [series, blocks] : snapshot.series) {
            offer(blocks,
                  blocks.partition_point(is_past, blocks[0]->serial() == snapshot.ledger.thinned_serial ? 1 : 0));
        }
    }

    bool empty() const { return heads_.empty(); }

    const BlockPtr& pop() {
        const Head head = heads_.top();
        heads_.pop();
        offer(*head.blocks, head.index + 1);
        return head.block();
    }

private:
    struct Head {
        const BlockList* blocks;
        std::size_t index;

        const BlockPtr& block() const { return (*blocks)[index]; }
        bool operator<(const Head& other) const { return block()->serial() > other.block()->serial(); }
    };

    void offer(const BlockList& blocks, std::size_t index) {
        if (index < blocks.size() && blocks[index]->serial() <= newest_) heads_.push({&blocks, index});
    }

    const std::uint64_t newest_;
    std::priority_queue<Head> heads_;
};

}  // namespace visor
