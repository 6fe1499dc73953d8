#include "client/gpu/nesting.hpp"

#include <algorithm>
#include <utility>

namespace visor::gpu {
namespace {

bool starts_before(const OrderedZone& a, const OrderedZone& b) {
    if (a.event.start != b.event.start) return a.event.start < b.event.start;
    return a.begin_order < b.begin_order;
}

bool ends_within(const OrderedZone& inner, const OrderedZone& outer) {
    return std::pair(inner.event.end, inner.end_order) < std::pair(outer.event.end, outer.end_order);
}

struct OpenZone {
    OrderedZone* zone;
    OsTime covered_until;
};

}  // namespace

void nest(std::vector<OrderedZone>& zones) {
    std::ranges::sort(zones, starts_before);
    std::vector<OpenZone> open;
    for (OrderedZone& zone : zones) {
        GpuZoneEvent& event = zone.event;
        event.depth = 0;
        event.self_ns = raw(event.end) - raw(event.start);
        std::erase_if(open, [&](const OpenZone& outer) {
            return std::pair(outer.zone->event.end, outer.zone->end_order) < std::pair(event.start, zone.begin_order);
        });
        for (OpenZone& outer : open) {
            if (!ends_within(zone, *outer.zone)) continue;
            ++event.depth;
            if (event.end <= outer.covered_until) continue;
            outer.zone->event.self_ns -= raw(event.end) - raw(std::max(event.start, outer.covered_until));
            outer.covered_until = event.end;
        }
        open.push_back({&zone, event.start});
    }
}

}  // namespace visor::gpu
