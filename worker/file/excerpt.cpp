#include "worker/file/excerpt.hpp"

#include <numeric>

#include "worker/blocks/block_builder.hpp"
#include "worker/queries/memory.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

// Blocks are sealed each second, so only this much before a cut can be incomplete.
constexpr Time unsealed_time = 2 * one_second;

void keep_notes_within(Snapshot& part, TimeRange range) {
    std::vector<Note> notes = list_of<Note>(part);
    if (notes.empty()) return;
    std::erase_if(notes, [&](const Note& note) { return !range_of(note).overlaps(range); });
    for (Note& note : notes) {
        note = {std::max(note.start, range.start), std::min(note.end, range.end), note.text};
    }
    part.lists[BlockType::notes] = encode_list(notes);
}

std::uint64_t bytes_in(const std::vector<Allocation>& live) {
    return std::accumulate(live.begin(), live.end(), std::uint64_t{0},
                           [](std::uint64_t sum, const Allocation& allocation) { return sum + allocation.size; });
}

void add_memory(Snapshot& part, const Snapshot& whole) {
    const TimeRange range = part.range;
    std::vector<Pool> pools = list_of<Pool>(whole);
    if (pools.empty()) return;
    BlockBuilder builder([&](const BlockPtr& block) { part.add(block); });
    for (Pool& pool : pools) {
        if (const auto live = live_allocations(whole, pool.site, range.start)) {
            const Series series{BlockType::checkpoints, raw(pool.site)};
            builder.add(series,
                        MemoryEvent{range.start, MemoryEvent::Kind::checkpoint, {0, live->size(), range.start}});
            for (const Allocation& allocation : *live) {
                builder.add(series, MemoryEvent{range.start, MemoryEvent::Kind::live, allocation});
            }
            builder.add(pool.site, PlotPoint{range.start, static_cast<double>(bytes_in(*live))});
        }
        if (range.end == whole.range.end) continue;
        const auto live = live_allocations(whole, pool.site, range.end);
        pool.in_doubt = pool.in_doubt || !live;
        if (live) std::tie(pool.bytes, pool.allocations) = std::pair(bytes_in(*live), live->size());
    }
    builder.emit(encode_list(pools));
    builder.seal();
}

}  // namespace

Snapshot excerpt(const Snapshot& snapshot, TimeRange range) {
    Snapshot part = snapshot;
    range.end = std::clamp<Time>(range.end, 0, snapshot.range.end);
    range.start = std::clamp<Time>(range.start, 0, range.end);
    for (auto& [series, blocks] : part.series) {
        const bool wanted = series.type != BlockType::checkpoints;
        blocks = blocks.filtered([&](const BlockPtr& block) { return wanted && block->range().overlaps(range); });
    }
    std::erase_if(part.series, [](const auto& entry) { return entry.second.empty(); });

    for (TimeRange& pin : part.pins) {
        pin = pin.within(range);
    }
    std::erase_if(part.pins, [](TimeRange pin) { return pin.length() <= 0; });
    part.range = {std::clamp(snapshot.range.start, range.start, range.end), range.end};
    // All that is left of it may be pinned.
    if (range.end <= snapshot.range.start && !part.pins.empty()) part.range = part.pins.back();
    part.truncated = snapshot.truncated && range.end > snapshot.range.end - unsealed_time;
    keep_notes_within(part, range);
    add_memory(part, snapshot);
    return part;
}

}  // namespace visor
