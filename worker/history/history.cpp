#include "worker/history/history.hpp"

#include <algorithm>

namespace visor {
namespace {

// Allowances for an entry's fixed part, in the working snapshot and in the published ones.
constexpr std::size_t site_entry_bytes = 400;
constexpr std::size_t track_entry_bytes = 512;

// The latest time such that the blocks which end after it fit in `limit`, or -1 if all do.
Time horizon_for(const Snapshot& snapshot, std::size_t limit) {
    std::vector<std::pair<Time, std::size_t>> ends;
    std::size_t bytes = 0;
    for (const auto& [series, blocks] : snapshot.series) {
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            bytes += ends.emplace_back(blocks[index]->range().end, blocks[index]->memory_bytes()).second;
        }
    }
    if (bytes <= limit) return -1;
    std::ranges::sort(ends);
    for (const auto& [end, size] : ends) {
        bytes -= size;
        if (bytes <= limit) return end;
    }
    return -1;
}

}  // namespace

History::History(std::size_t budget_bytes) : budget_(budget_bytes), published_(std::make_shared<const Snapshot>()) {}

SnapshotPtr History::latest() {
    wanted_.store(true, std::memory_order_relaxed);
    const std::lock_guard lock(mutex_);
    return published_;
}

SnapshotPtr History::freeze() {
    const auto lease = std::make_shared<Lease>(Lease{*latest()});
    Snapshot& frozen = lease->snapshot;
    lease->after = horizon_for(frozen, budget_ / 2);
    frozen.range.start = std::max(frozen.range.start, lease->after);
    for (auto& [series, blocks] : frozen.series) {
        std::vector<BlockPtr> kept;
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            if (blocks[index]->range().end <= lease->after) continue;
            kept.push_back(blocks[index]);
            lease->last_serial = std::max(lease->last_serial, blocks[index]->serial());
        }
        blocks = {};
        blocks.append(kept);
    }
    std::erase_if(frozen.series, [](const auto& entry) { return entry.second.empty(); });
    const std::lock_guard lock(mutex_);
    lease_ = lease;
    return {lease, &frozen};
}

std::shared_ptr<History::Lease> History::current_lease() {
    const std::lock_guard lock(mutex_);
    return lease_.lock();
}

void History::count_table(const BlockPtr& block, std::size_t sites_before) {
    for (std::size_t id = sites_before; id < working_.sites.size(); ++id) {
        const Site& site = *working_.sites[id];
        // The client's table has the text too.
        site_bytes_ += site_entry_bytes + 2 * (site.name.size() + site.function.size() + site.file.size());
    }
    if (block->series().type == BlockType::track && working_.track(TrackId{block->series().stream}).ended) {
        oldest_first_.push_back(block);
        block_bytes_ += block->memory_bytes();
    }
}

std::size_t History::other_bytes(const Lease* lease) const {
    return site_bytes_ + (working_.tracks.size() + working_.gpu_contexts.size()) * track_entry_bytes + builder_bytes_ +
           tail_bytes_ + (lease != nullptr ? lease->evicted_bytes : 0);
}

void History::add(const BlockPtr& block) {
    const std::size_t sites_before = working_.sites.size();
    working_.add(block);
    if (is_events(block->series().type)) {
        oldest_first_.push_back(block);
        block_bytes_ += block->memory_bytes();
        if (block->series().type == BlockType::zones) zones_ += block->header().count;
    } else {
        count_table(block, sites_before);
    }
    // However much the rest takes, some history remains.
    const std::shared_ptr<Lease> lease = current_lease();
    while (block_bytes_ > budget_ / 8 && block_bytes_ + other_bytes(lease.get()) + cache_bytes() > budget_) {
        evict_oldest(lease.get());
    }
}

void History::evict_oldest(Lease* lease) {
    const BlockPtr block = std::move(oldest_first_.front());
    oldest_first_.pop_front();
    block_bytes_ -= block->memory_bytes();
    if (block->series().type == BlockType::track) {
        working_.tracks.erase(TrackId{block->series().stream});
        return;
    }
    const auto series = working_.series.find(block->series());
    series->second.pop_front();
    if (series->second.empty()) working_.series.erase(series);
    working_.range.start = std::max(working_.range.start, block->range().end);
    evicted_since_publish_ += block->memory_bytes();
    if (lease != nullptr && block->serial() <= lease->last_serial && block->range().end > lease->after) {
        lease->evicted_bytes += block->memory_bytes();
    }
}

SnapshotPtr History::publish(std::span<const BlockPtr> tails, Time now, Overhead overhead) {
    wanted_.store(false, std::memory_order_relaxed);
    auto next = std::make_shared<Snapshot>(working_);
    tail_bytes_ = 0;
    overhead.zones = zones_;
    for (const BlockPtr& tail : tails) {
        next->add(tail);
        tail_bytes_ += tail->memory_bytes();
        if (tail->series().type == BlockType::zones) overhead.zones += tail->header().count;
    }
    next->range.end = std::max(next->range.end, now);
    overhead.history_bytes = block_bytes_ + other_bytes(current_lease().get());
    overhead.budget_bytes = budget_;
    next->overhead = overhead;
    evicted_since_publish_ = 0;

    SnapshotPtr previous = next;  // released after the lock
    const std::lock_guard lock(mutex_);
    published_.swap(previous);
    return next;
}

}  // namespace visor
