#include "worker/history/newest_part.hpp"

#include <functional>

#include "worker/history/archive.hpp"

namespace visor {
namespace {

struct Horizon {
    Time after = -1;
    std::size_t bytes = 0;  // of the blocks that end after it
};

// The earliest time such that the chosen blocks which end after it fit in `limit`.
template <typename Chosen>
Horizon horizon_for(const Snapshot& snapshot, std::size_t limit, Chosen chosen) {
    std::vector<std::pair<Time, std::size_t>> ends;
    Horizon horizon;
    for (const auto& [series, blocks] : snapshot.series) {
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            const Block& block = *blocks[index];
            if (chosen(block)) horizon.bytes += ends.emplace_back(block.range().end, block.memory_bytes()).second;
        }
    }
    if (horizon.bytes > limit) std::ranges::sort(ends);
    for (auto at = ends.begin(); horizon.bytes > limit; ++at) {
        horizon = {at->first, horizon.bytes - at->second};
    }
    return horizon;
}

}  // namespace

Snapshot newest_part(Snapshot snapshot, std::size_t bytes) {
    const Time recent = horizon_for(snapshot, bytes / 2, [](const Block&) { return true; }).after;
    const auto is_note = [&](const Block& block) {
        return block.range().end <= recent && outlives_detail(block.series().type);
    };
    const auto is_pinned = [&](const Block& block) {
        const auto overlaps = [&](TimeRange pin) { return pin.overlaps(block.range()); };
        return block.range().end <= recent && !is_note(block) && std::ranges::any_of(snapshot.pins, overlaps);
    };
    const Horizon notes = horizon_for(snapshot, bytes / 4, is_note);
    const Horizon pinned = horizon_for(snapshot, bytes / 2 - notes.bytes, is_pinned);
    const auto is_favoured = [&](const Block& block) {
        return is_note(block) ? block.range().end > notes.after : is_pinned(block) && block.range().end > pinned.after;
    };
    const Time after = horizon_for(snapshot, bytes - notes.bytes - pinned.bytes, std::not_fn(is_favoured)).after;

    for (auto& [series, blocks] : snapshot.series) {
        blocks =
            blocks.filtered([&](const BlockPtr& block) { return block->range().end > after || is_favoured(*block); });
    }
    std::erase_if(snapshot.series, [](const auto& entry) { return entry.second.empty(); });
    std::erase_if(snapshot.pins,
                  [&](TimeRange pin) { return pin.start <= std::min(std::max(notes.after, pinned.after), after); });
    snapshot.range.start = std::max(snapshot.range.start, after);
    return snapshot;
}

}  // namespace visor
