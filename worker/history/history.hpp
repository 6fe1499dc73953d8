// The newest blocks of a running recording, within a byte budget.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <span>

#include "worker/history/archive.hpp"
#include "worker/history/snapshot_source.hpp"

namespace visor {

class History final : public SnapshotSource {
public:
    explicit History(std::size_t budget_bytes);

    std::size_t budget_bytes() const { return budget_; }

    SnapshotPtr latest() override;
    SnapshotPtr freeze() override;
    std::size_t cache_bytes() const override { return budget_ / 8; }

    // As latest(), but asks for no renewal: it can lack the last second.
    SnapshotPtr peek();

    // ---- For the collector's thread ----

    // Evicts the oldest blocks to make room.
    void add(const BlockPtr& block);
    // What the collector's tables and the blocks that are being filled take of the budget.
    void set_builder_bytes(std::size_t bytes) { builder_bytes_ = bytes; }

    // Keeps what is left of `range` from eviction, for as long as Pins sees fit.
    void pin(TimeRange range, double severity);

    // Live allocations are known only while a checkpoint of them is retained, by a frozen view too.
    bool needs_checkpoint() const;
    // Call after adding one.
    void note_checkpoint() { bytes_since_checkpoint_ = 0; }

    // Whether a reader has asked since the last publish().
    bool is_wanted() const { return wanted_.load(std::memory_order_relaxed); }
    // Whether the published snapshot keeps much alive that has been evicted.
    bool is_outdated() const { return evicted_since_publish_ > budget_ / 64; }

    // `tails` follow the blocks that were added. Of `overhead`, the sizes and the count of zones are filled in.
    SnapshotPtr publish(std::span<const BlockPtr> tails, Time now, Overhead overhead);

private:
    struct Lease {
        Snapshot snapshot;
        std::vector<std::uint64_t> serials;  // of its blocks, in order
        std::size_t evicted_bytes = 0;       // the collector's
    };

    void count_table(const BlockPtr& block, std::size_t sites_before);
    std::size_t other_bytes(const Lease* lease) const;
    void evict_oldest(Lease* lease);
    void count_release(const Block& block, Lease* lease);
    void follow_archive(Lease* lease);
    std::shared_ptr<Lease> current_lease();

    const std::size_t budget_;
    std::atomic<bool> wanted_{false};

    Snapshot working_;
    std::deque<BlockPtr> oldest_first_;  // event blocks, and the last entry of each ended track
    Archive archive_;
    std::vector<TrackId> ended_tracks_;  // evicted, but for their pinned zones
    std::size_t bytes_since_checkpoint_ = 0;
    std::size_t block_bytes_ = 0;
    std::size_t table_bytes_ = 0;  // sites and code
    std::size_t builder_bytes_ = 0;
    std::size_t tail_bytes_ = 0;
    std::size_t evicted_since_publish_ = 0;
    std::uint64_t zones_ = 0;

    std::mutex mutex_;  // held only to copy a pointer
    SnapshotPtr published_;
    std::weak_ptr<Lease> lease_;
};

}  // namespace visor
