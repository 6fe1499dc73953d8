// A capture's zones as one line of text.
#pragma once

#include <string>

#include "worker/queries/zones.hpp"

namespace visor {

// Such as "a(b c) d". One that is not whole has a "!".
inline std::string zone_outline(const Snapshot& capture) {
    std::vector<Zone> zones;
    for (const auto& track : capture.tracks) {
        for (const Zone& zone : zones_in(capture, track.first, {0, max_time}))
            zones.push_back(zone);
    }
    std::ranges::stable_sort(zones, {}, [](const Zone& zone) { return std::pair(zone.start, zone.depth); });
    std::string text;
    std::uint32_t depth = 0;
    for (const Zone& zone : zones) {
        if (!text.empty()) text += zone.depth > depth ? "(" : std::string(depth - zone.depth, ')') + " ";
        text += capture.site(zone.site).name + (zone.state == ZoneState::whole ? "" : "!");
        depth = zone.depth;
    }
    return text + std::string(depth, ')');
}

}  // namespace visor
