#include "worker/queries/hitches.hpp"

#include "worker/queries/records.hpp"

namespace visor {

std::vector<Hitch> all_hitches(const Snapshot& snapshot) {
    return records_in<Hitch>(snapshot, {0, snapshot.range.end});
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
