// One viewer's place in a running history. It holds no block, so a slow viewer keeps none from eviction.
#pragma once

#include "worker/blocks/columns.hpp"
#include "worker/history/snapshot.hpp"

namespace visor {

// Each call takes the same history's newest snapshot.
class Feed {
public:
    static constexpr std::size_t batch_bytes = std::size_t{256} << 10;

    // Appends the welcome.
    Feed(const Snapshot& snapshot, Bytes& out);

    // Appends about a batch of the tables and sealed blocks that the viewer lacks. Returns whether that was all.
    bool append_sealed(const Snapshot& snapshot, Bytes& out);
    // Appends the tails of a snapshot for which that has returned true.
    static void append_update(const Snapshot& snapshot, bool may_be_last, Bytes& out);

private:
    bool append_sites(const Snapshot& snapshot, Bytes& out);
    void append_tables(const Snapshot& snapshot, Bytes& out);
    bool append_events(const Snapshot& snapshot, Bytes& out);
    void pass_evicted(const Snapshot& snapshot, Bytes& out);

    const Time joined_at_;
    const std::uint64_t evicted_before_joining_;  // a serial

    std::size_t sites_ = 0;
    std::size_t code_ = 0;
    std::map<Series, std::uint64_t> table_hashes_;
    bool has_sent_thinned_ = false;
    bool has_sent_pins_ = false;

    std::uint64_t cursor_ = 0;  // the serial up to which each block is sent or missed
    std::uint64_t events_;      // in all of those
    TimeRange sent_;
};

}  // namespace visor
