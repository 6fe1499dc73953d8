#include "worker/queries/gaps.hpp"

#include "worker/queries/records.hpp"

namespace visor {

std::vector<Gap> gaps_in(const Snapshot& snapshot, TimeRange range) {
    return records_in<Gap>(snapshot, {BlockType::gaps}, range);
}

std::uint64_t dropped_events(const Snapshot& snapshot) {
    std::uint64_t events = 0;
    visit_records<Gap>(snapshot, {BlockType::gaps}, snapshot.range, [&](const Gap& gap) { events += gap.events; });
    return events;
}

}  // namespace visor
