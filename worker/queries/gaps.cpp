#include "worker/queries/gaps.hpp"

#include "worker/queries/records.hpp"

namespace visor {

std::vector<Gap> gaps_in(const Snapshot& snapshot, TimeRange range) {
    std::vector<Gap> gaps = records_in<Gap>(snapshot, range);
    for (const Pause& pause : intervals_in<Pause>(snapshot, range)) {
        gaps.push_back({.start = pause.start, .end = pause.end, .paused = true});
    }
    std::ranges::stable_sort(gaps, {}, &Gap::start);
    return gaps;
}

std::uint64_t dropped_events(const Snapshot& snapshot) {
    std::uint64_t events = 0;
    visit_records<Gap>(snapshot, {BlockType::gaps}, snapshot.range, [&](const Gap& gap) { events += gap.events; });
    return events;
}

}  // namespace visor
