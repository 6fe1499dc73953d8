// A recording as of one moment. Readers hold it by pointer to const, on any thread, with no lock.
#pragma once

#include <map>
#include <memory>

#include "worker/blocks/block.hpp"
#include "worker/history/shared_list.hpp"
#include "worker/model/basics.hpp"

namespace visor {

using BlockList = SharedList<BlockPtr>;

// What recording has cost so far. All zero for a capture from a file.
struct Overhead {
    Time collector_cpu = 0;
    std::uint64_t zones = 0;
    Time two_timer_reads = 0;  // measured; about what a zone costs its thread
    std::size_t history_bytes = 0;
    std::size_t budget_bytes = 0;
};

// Where a running recording's blocks stand, for a reader that follows them by serial. All zero for a file.
struct Ledger {
    std::uint64_t newest_serial = 0;   // of the sealed blocks of events; tails have later ones
    std::uint64_t evicted_serial = 0;  // of the last that was evicted; earlier ones that remain are archived
    std::uint64_t evicted_events = 0;  // in all up to that one
    std::uint64_t thinned_serial = 0;  // of the oldest frames, which are first in their series but made late
    std::uint64_t publication = 0;     // counts the snapshots
    std::size_t sealed_code = 0;       // how many of the blocks of `code` are no tails
    bool has_tails = false;
};

struct Snapshot {
    RecordingInfo info;
    TimeRange range;              // what is known in full; it starts after 0 if older detail was evicted
    std::vector<TimeRange> pins;  // around hitches, in order of start: known in full even before `range`
    bool truncated = false;       // the file ended before the recording did
    Overhead overhead;
    Ledger ledger;

    SharedList<std::shared_ptr<const Site>> sites;
    std::map<TrackId, Track> tracks;
    std::map<GpuContextId, GpuContext> gpu_contexts;
    std::map<Series, BlockList> series;
    std::map<BlockType, BlockPtr> lists;  // by the type of their records
    BlockList code;                       // stacks, locations and machine code; see CodeIndex

    // Whether all of `times` lies in `range`, or in one of the pins.
    bool knows(TimeRange times) const;

    // Unknown ids give a nameless entry, so that a lookup cannot fail.
    const Site& site(SiteId id) const;
    const Track& track(TrackId id) const;
    const BlockList& blocks(Series key) const;

    // The streams that have blocks of this type, in order of id.
    std::vector<std::uint32_t> streams(BlockType type) const;

    // Takes in the next block of a recording. Throws FormatError if it contradicts the others.
    void add(const BlockPtr& block);
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace visor
