// For the queries: every zone in a range, as it begins and ends, in parts that can be walked at the same time.
#pragma once

#include <stop_token>

#include "worker/blocks/zone_decoder.hpp"
#include "worker/history/snapshot.hpp"

namespace visor {

// Which zones count. They are those of zone_statistics(), gpu_zone_statistics() or submitted_gpu_statistics().
struct ZoneScope {
    TimeRange range;
    bool is_gpu = false;
    bool by_submit = false;    // GPU zones count if they were submitted in the range, whenever they ran
    std::uint32_t stream = 0;  // one track or GPU context, or 0 for all

    bool operator==(const ZoneScope&) const = default;
};

// The snapshot must outlive it.
class ZoneWalk {
public:
    // Is also shown zones that do not count. One that spans several blocks is entered and left in each, and a GPU
    // zone around each of its children; it then counts, or has partial time, only once.
    struct Visitor : ZoneDecoder::NestingVisitor {
        std::uint32_t stream = 0;      // that is being walked
        std::uint32_t carried_on = 0;  // so many of the zones that the block leaves open are in the next one too
    };

    // With a site, it skips the blocks that lack it.
    ZoneWalk(const Snapshot& snapshot, const ZoneScope& scope, std::optional<SiteId> site, std::stop_token stop);

    std::size_t parts() const { return parts_.size(); }
    // On any thread.
    void walk(std::size_t part, Visitor& visitor) const;

    bool counts(const Zone& zone) const {
        return zone.state == ZoneState::whole && counted_.contains({zone.start, zone.end});
    }
    // Of a zone that does not count: how much of it lies in the range.
    Time partial_time(const Visitor& visitor, const Zone& zone) const {
        if (zone.state == ZoneState::open && zone.depth < visitor.carried_on) return 0;
        return std::max<Time>(0, counted_.within({zone.start, zone.end}).length());
    }

private:
    struct Step {
        const Block* block = nullptr;
        std::uint32_t carried_on = 0;
    };

    void list_track(const Snapshot& snapshot, std::uint32_t track, std::optional<SiteId> site);
    void walk_gpu(std::span<const Step> steps, Visitor& visitor) const;

    ZoneScope scope_;
    TimeRange counted_;
    std::stop_token stop_;
    std::vector<Step> steps_;
    std::vector<std::span<const Step>> parts_;
};

}  // namespace visor
