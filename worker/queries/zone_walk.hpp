// For the queries: every zone in a range, as it begins and ends, in parts that can be walked at the same time.
#pragma once

#include <set>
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
    // Is also shown zones that do not count. One that spans several blocks is entered and left in each.
    struct Visitor : ZoneDecoder::NestingVisitor {
        std::uint32_t stream = 0;  // that is being walked
    };

    // With a site, it skips the blocks that lack it.
    ZoneWalk(const Snapshot& snapshot, const ZoneScope& scope, std::optional<SiteId> site, std::stop_token stop);

    std::size_t parts() const { return parts_.size(); }
    // On any thread.
    void walk(std::size_t part, Visitor& visitor) const;

    bool counts(const Zone& zone) const {
        return zone.state == ZoneState::whole && counted_.contains({zone.start, zone.end});
    }
    // Whether it is open at the end of its block, and counts in a later one.
    bool counts_later(std::uint32_t stream, const Zone& zone) const {
        return zone.state == ZoneState::open && !never_counted_.contains({stream, zone.depth, zone.start});
    }

private:
    using EdgeKey = std::tuple<std::uint32_t, std::uint32_t, Time>;  // stream, depth and start

    void list_track(const Snapshot& snapshot, std::uint32_t track, std::optional<SiteId> site);
    void walk_gpu(std::span<const Block* const> blocks, Visitor& visitor) const;

    ZoneScope scope_;
    TimeRange counted_;
    std::stop_token stop_;
    std::vector<const Block*> blocks_;
    std::vector<std::span<const Block* const>> parts_;
    std::set<EdgeKey> never_counted_;
};

}  // namespace visor
