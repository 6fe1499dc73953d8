#include "worker/queries/hitches.hpp"

#include "worker/queries/code_index.hpp"
#include "worker/queries/hot_functions.hpp"
#include "worker/queries/records.hpp"

namespace visor {

std::vector<Hitch> all_hitches(const Snapshot& snapshot) {
    std::vector<Hitch> hitches = records_in<Hitch>(snapshot, {0, snapshot.range.end});
    if (snapshot.streams(BlockType::samples).empty() && snapshot.streams(BlockType::totals).empty()) return hitches;
    const std::shared_ptr<const CodeIndex> held = CodeIndex::of(snapshot);
    for (Hitch& hitch : hitches) {
        name_hot_functions(snapshot, hitch);
    }
    return hitches;
}

std::optional<Hitch> latest_hitch(const Snapshot& snapshot) {
    const BlockList& blocks = snapshot.blocks({BlockType::hitches});
    std::vector<Hitch> hitches = blocks.empty() ? std::vector<Hitch>() : decode_records<Hitch>(*blocks.back());
    return hitches.empty() ? std::nullopt : std::optional(std::move(hitches.back()));
}

std::uint64_t hitch_count(const Snapshot& snapshot) {
    const BlockList& blocks = snapshot.blocks({BlockType::hitches});
    std::uint64_t count = 0;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        count += blocks[index]->header().count;
    }
    return count;
}

}  // namespace visor
