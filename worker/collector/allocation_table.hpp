// The live allocations of one pool, by address. Flat, so that its size is known and a checkpoint is one sweep.
#pragma once

#include <bit>

#include "client/compiler.hpp"
#include "worker/model/activity.hpp"

namespace visor {

// Open addressing; a slot with address 0 is free.
class AllocationTable {
public:
    static constexpr std::size_t least_slots = 16;

    std::size_t size() const { return size_; }
    const std::vector<Allocation>& slots() const { return slots_; }
    std::size_t memory_bytes() const { return slots_.size() * sizeof(Allocation); }
    bool is_full() const { return size_ >= slots_.size() / 4 * 3; }

    // The slot that has the address, or else the free one where it belongs.
    Allocation& find(std::uint64_t address) {
        for (std::size_t at = home_of(address);; at = (at + 1) & mask()) {
            if (slots_[at].address == address || slots_[at].address == 0) return slots_[at];
        }
    }

    // Its slot and the few after it, which a search or an erasure reads, with no cache line left out.
    void prefetch(std::uint64_t address) const {
        const std::size_t home = home_of(address);
        for (std::size_t step = 0; step < 5; ++step) {
            prefetch_to_write(&slots_[(home + step) & mask()]);
        }
    }

    // The address is not in the table, which is not full.
    void insert(const Allocation& allocation) {
        find(allocation.address) = allocation;
        ++size_;
    }

    // Later slots move up, so that no search ends early.
    void erase(Allocation& slot) {
        auto hole = static_cast<std::size_t>(&slot - slots_.data());
        for (std::size_t at = (hole + 1) & mask(); slots_[at].address != 0; at = (at + 1) & mask()) {
            if (((at - home_of(slots_[at].address)) & mask()) < ((at - hole) & mask())) continue;
            slots_[hole] = slots_[at];
            hole = at;
        }
        slots_[hole].address = 0;
        --size_;
    }

    void clear() {
        std::ranges::fill(slots_, Allocation{});
        size_ = 0;
    }

    // `count` is a power of two, with room for all.
    void resize(std::size_t count) {
        std::vector<Allocation> old(count);
        old.swap(slots_);
        for (const Allocation& allocation : old) {
            if (allocation.address != 0) find(allocation.address) = allocation;
        }
    }

private:
    std::size_t mask() const { return slots_.size() - 1; }
    // With one multiplication, addresses at some strides would crowd into long runs.
    std::size_t home_of(std::uint64_t address) const {
        constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
        const std::uint64_t mixed = address * golden;
        return (mixed ^ mixed >> 32) * golden >> std::countl_zero(std::uint64_t{mask()});
    }

    std::vector<Allocation> slots_ = std::vector<Allocation>(least_slots);
    std::size_t size_ = 0;
};

}  // namespace visor
