#include "worker/queries/self_time.hpp"

#include "worker/blocks/zone_decoder.hpp"
#include "worker/queries/track_blocks.hpp"

namespace visor {

void visit_self_time(const Snapshot& snapshot, TrackId track, TimeRange range,
                     const std::function<void(const Stretch&)>& visit) {
    Stretch last{{range.start, range.start}};
    const auto extend = [&](SiteId site, TimeRange times, bool excluded) {
        const Time end = std::min(times.end, range.end);
        if (end <= last.range.end) return;
        if (site != last.site || excluded != last.excluded) {
            if (last.range.length() > 0) visit(last);
            last = {{last.range.end, end}, site, excluded};
        }
        last.range.end = end;
    };
    // Where a track has no block, it had no zone, unless the block has been evicted.
    const auto fill_until = [&](Time end) {
        const TimeRange hole{last.range.end, std::min(end, range.end)};
        extend(snapshot.knows(hole) ? SiteId::none : SiteId::lost, hole, false);
    };
    const TrackBlocks blocks(snapshot, track, range);
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        fill_until(blocks[index].range().start);
        ZoneDecoder(blocks[index]).read_stretches(extend);
    }
    fill_until(range.end);
    if (last.range.length() > 0) visit(last);
}

}  // namespace visor
