#include "worker/queries/gpu_layout.hpp"

#include <map>

#include "worker/blocks/records.hpp"

namespace visor {
namespace {

// Zones that would need more are drawn over each other in the last.
constexpr std::uint32_t max_lanes = 64;

}  // namespace

std::vector<GpuZone> lay_out_gpu_zones(const Block& block) {
    std::vector<GpuZone> zones = decode_records<GpuZone>(block);
    std::ranges::stable_sort(zones, {}, [](const GpuZone& zone) { return std::pair(zone.start, zone.depth); });
    std::array<Time, max_lanes> busy_until{};
    // By submit and depth, the lane of the latest zone.
    std::map<std::pair<Time, std::uint32_t>, std::uint32_t> latest;
    for (GpuZone& zone : zones) {
        const auto parent = latest.find({zone.submitted_at, zone.depth - 1});
        std::uint32_t lane = std::min(parent != latest.end() ? parent->second + 1 : zone.depth, max_lanes - 1);
        while (lane < max_lanes - 1 && busy_until[lane] > zone.start) {
            ++lane;
        }
        busy_until[lane] = zone.end;
        latest[{zone.submitted_at, zone.depth}] = lane;
        zone.depth = lane;
    }
    return zones;
}

}  // namespace visor
