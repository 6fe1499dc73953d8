#include "worker/history/history.hpp"

#include <algorithm>

#include "worker/history/newest_part.hpp"

namespace visor {
namespace {

// Allowances for an entry's fixed part, in the working snapshot and in the published ones.
constexpr std::size_t site_entry_bytes = 400;
constexpr std::size_t track_entry_bytes = 512;

}  // namespace

History::History(std::size_t budget_bytes)
    : budget_(budget_bytes), archive_(budget_bytes), published_(std::make_shared<const Snapshot>()) {}

SnapshotPtr History::latest() {
    wanted_.store(true, std::memory_order_relaxed);
    return peek();
}

SnapshotPtr History::peek() {
    const std::lock_guard lock(mutex_);
    return published_;
}

SnapshotPtr History::freeze() {
    const auto lease = std::make_shared<Lease>(Lease{newest_part(*latest(), budget_ / 2)});
    for (const auto& [series, blocks] : lease->snapshot.series) {
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            lease->serials.push_back(blocks[index]->serial());
        }
    }
    std::ranges::sort(lease->serials);
    const std::lock_guard lock(mutex_);
    lease_ = lease;
    return {lease, &lease->snapshot};
}

std::shared_ptr<History::Lease> History::current_lease() {
    const std::lock_guard lock(mutex_);
    return lease_.lock();
}

void History::count_table(const BlockPtr& block, std::size_t sites_before) {
    for (std::size_t id = sites_before; id < working_.sites.size(); ++id) {
        const Site& site = *working_.sites[id];
        // The client's table has the text too.
        table_bytes_ += site_entry_bytes + 2 * (site.name.size() + site.function.size() + site.file.size());
    }
    if (block->series().type == BlockType::code) {
        table_bytes_ += block->memory_bytes();
        ++working_.ledger.sealed_code;
    }
    if (block->series().type == BlockType::track && working_.track(TrackId{block->series().stream}).ended) {
        oldest_first_.push_back(block);
        block_bytes_ += block->memory_bytes();
    }
}

std::size_t History::other_bytes(const Lease* lease) const {
    std::size_t list_bytes = 0;
    for (const auto& [type, list] : working_.lists) {
        list_bytes += list->memory_bytes();
    }
    return table_bytes_ + (working_.tracks.size() + working_.gpu_contexts.size()) * track_entry_bytes + builder_bytes_ +
           tail_bytes_ + list_bytes + archive_.bytes() + (lease != nullptr ? lease->evicted_bytes : 0);
}

void History::add(const BlockPtr& block) {
    const std::size_t sites_before = working_.sites.size();
    working_.add(block);
    if (is_events(block->series().type)) {
        oldest_first_.push_back(block);
        block_bytes_ += block->memory_bytes();
        bytes_since_checkpoint_ += block->memory_bytes();
        working_.ledger.newest_serial = block->serial();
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
        ended_tracks_.push_back(TrackId{block->series().stream});
    } else {
        const auto series = working_.series.find(block->series());
        series->second.pop_front();
        if (series->second.empty()) working_.series.erase(series);
        working_.range.start = std::max(working_.range.start, block->range().end);
        working_.ledger.evicted_serial = block->serial();
        working_.ledger.evicted_events += events_in(*block);
        // Those that came with another history's blocks, which this one does not protect.
        working_.pins.clear();
        if (!archive_.take(block)) count_release(*block, lease);
    }
    follow_archive(lease);
}

void History::count_release(const Block& block, Lease* lease) {
    evicted_since_publish_ += block.memory_bytes();
    if (lease != nullptr && std::ranges::binary_search(lease->serials, block.serial())) {
        lease->evicted_bytes += block.memory_bytes();
    }
}

void History::follow_archive(Lease* lease) {
    const Archive::Changes changes = archive_.take_changes();
    for (const BlockPtr& block : changes.released) {
        count_release(*block, lease);
    }
    for (const Series series : changes.series) {
        BlockList& blocks = working_.series[series];
        blocks.set_prefix(archive_.blocks(series));
        if (blocks.empty()) working_.series.erase(series);
    }
    std::erase_if(ended_tracks_, [this](TrackId track) {
        if (working_.series.contains({BlockType::zones, raw(track)})) return false;
        working_.tracks.erase(track);
        return true;
    });
}

void History::pin(TimeRange range, double severity) {
    range.start = std::max(range.start, working_.range.start);
    if (range.length() <= 0) return;
    std::size_t bytes = 0;
    for (const BlockPtr& block : oldest_first_) {
        if (block->series().type != BlockType::checkpoints && block->range().overlaps(range))
            bytes += block->memory_bytes();
    }
    archive_.pin(range, severity, bytes);
    follow_archive(current_lease().get());
}

bool History::needs_checkpoint() const {
    const std::size_t taken = std::min(budget_, other_bytes(nullptr) + cache_bytes());
    return bytes_since_checkpoint_ > std::clamp((budget_ - taken) / 3, budget_ / 24, budget_ / 5);
}

SnapshotPtr History::publish(std::span<const BlockPtr> tails, Time now, Overhead overhead) {
    wanted_.store(false, std::memory_order_relaxed);
    ++working_.ledger.publication;
    auto next = std::make_shared<Snapshot>(working_);
    next->ledger.thinned_serial = archive_.thinned_serial();
    next->ledger.has_tails = now > 0;
    tail_bytes_ = 0;
    overhead.zones = zones_;
    for (const BlockPtr& tail : tails) {
        next->add(tail);
        tail_bytes_ += tail->memory_bytes();
        if (tail->series().type == BlockType::zones) overhead.zones += tail->header().count;
    }
    next->range.end = std::max(next->range.end, now);
    std::ranges::copy(archive_.pins().ranges(), std::back_inserter(next->pins));
    for (TimeRange& pin : next->pins) {
        pin.end = std::max(pin.start, std::min(pin.end, next->range.end));
    }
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
