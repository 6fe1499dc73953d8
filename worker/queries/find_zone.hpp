// All the zones of one site: how their times are spread, what they fall into, and the worst of them.
#pragma once

#include "worker/queries/time_spread.hpp"
#include "worker/queries/zone_walk.hpp"

namespace visor {

enum class ZoneGrouping : std::uint8_t { stream, parent, text };

// Only the member that the grouping goes by is set.
struct ZoneGroupKey {
    std::uint32_t stream = 0;  // a track or a GPU context
    SiteId parent{};           // none for an outermost zone
    std::string text;          // the first 256 bytes of a zone's text, or else of its own name, or else its value

    auto operator<=>(const ZoneGroupKey&) const = default;
};

struct ZoneSearch {
    ZoneScope scope;
    SiteId site{};
    bool by_self = false;  // every time in the search and in its answer is then a self time
    ZoneGrouping grouping = ZoneGrouping::stream;
    // The zones that are in both are the chosen ones.
    std::optional<TimeRange> band;
    std::optional<ZoneGroupKey> group;

    std::size_t bins = 100;
    std::size_t most_groups = 1000;
    std::size_t most_worst = 100;

    bool operator==(const ZoneSearch&) const = default;
};

struct ZoneGroup {
    ZoneGroupKey key;
    std::uint64_t count = 0;
    Time total = 0;
    Time max = 0;

    bool operator==(const ZoneGroup&) const = default;
};

struct FoundZone {
    Time time = 0;
    TimeRange range;
    std::uint32_t depth = 0;  // its lane on the timeline
    ZoneGroupKey about;       // with every member set

    bool operator==(const FoundZone&) const = default;
};

struct FoundZones {
    TimeSpread all;
    TimeSpread chosen;
    TimeHistogram histogram;
    // Of the zones in the band, greatest total first. If there are too many, those with the worst zones.
    std::vector<ZoneGroup> groups;
    std::uint64_t in_other_groups = 0;
    Time total_of_other_groups = 0;
    std::vector<FoundZone> worst;  // of the chosen, worst first
};

// Decodes every block in the scope that has the site. A cancelled call returns part of the answer.
FoundZones find_zones(const Snapshot& snapshot, const ZoneSearch& search, const std::stop_token& stop = {});

}  // namespace visor
