#include "worker/queries/recent.hpp"

#include <algorithm>

#include "worker/queries/records.hpp"
#include "worker/queries/statistics.hpp"

namespace visor {
namespace {

constexpr Time second = 1'000'000'000;

// How far the GPU's results may trail the CPU's frames.
constexpr Time gpu_lag = second / 4;
constexpr std::size_t gpu_lag_frames = 8;

std::vector<ZoneCost> costliest(const Snapshot& snapshot, const std::vector<SiteStatistics>& sites, double shares) {
    std::vector<ZoneCost> costs;
    for (const SiteStatistics& site : sites) {
        if (snapshot.site(site.site).waiting) continue;
        costs.push_back({site.site, std::llround(static_cast<double>(site.summary.self) / shares)});
    }
    std::stable_sort(costs.begin(), costs.end(), [](const ZoneCost& a, const ZoneCost& b) { return a.self > b.self; });
    return costs;
}

void add_frame_means(RecentPerformance& recent, const std::vector<FrameCost>& costs) {
    Time gpu = 0;
    Time gpu_frames = 0;
    for (const FrameCost& cost : costs) {
        recent.frame += cost.frame.length();
        recent.cpu += cost.cpu;
        gpu += cost.gpu.value_or(0);
        gpu_frames += cost.gpu ? 1 : 0;
    }
    recent.frames = costs.size();
    recent.frame /= static_cast<Time>(costs.size());
    recent.cpu /= static_cast<Time>(costs.size());
    if (gpu_frames > 0) recent.gpu = gpu / gpu_frames;
    recent.bound = bound_by(costs);
}

// The layer's zones are those with no file. With a GPU that has time to spare, they wait for the display.
bool waits_for_display(const Snapshot& snapshot, const std::vector<SiteStatistics>& sites) {
    const auto is_fifo = [](const HostFact& fact) {
        return fact.name == "present mode" && fact.value.starts_with("FIFO");
    };
    if (std::ranges::none_of(list_of<HostFact>(snapshot), is_fifo)) return false;
    double balance = 0;
    for (const SiteStatistics& row : sites) {
        const Site& site = snapshot.site(row.site);
        if (site.waiting) balance += static_cast<double>(row.summary.self) * (site.file.empty() ? 1 : -1);
    }
    return balance > 0;
}

}  // namespace

std::vector<FrameCost> complete_frames(const Snapshot& snapshot, SiteId set, Time length) {
    const std::vector<Frame> newest = latest_frames(snapshot, set, gpu_lag_frames);
    if (newest.empty()) return {};
    const Time start = std::min(newest.front().start, newest.back().end - gpu_lag) - length;
    std::vector<FrameCost> costs = frame_costs(snapshot, frames_in(snapshot, set, {start, newest.back().end}));

    // A GPU that has been silent for longer than it can lag is idle, and is not waited for.
    const auto timed = std::find_if(costs.rbegin(), costs.rend(), [](const FrameCost& cost) { return cost.gpu; });
    if (timed != costs.rend() && timed->frame.end >= start + length) costs.erase(timed.base(), costs.end());
    if (costs.empty()) return costs;

    const Time oldest = costs.back().frame.end - length;
    std::erase_if(costs, [&](const FrameCost& cost) { return cost.frame.end <= oldest; });
    return costs;
}

RecentPerformance recent_performance(const Snapshot& snapshot, SiteId set, const std::stop_token& stop) {
    RecentPerformance recent;
    TimeRange range{std::max(snapshot.range.start, snapshot.range.end - second), snapshot.range.end};
    double shares = static_cast<double>(std::max<Time>(range.length(), 1)) / second;
    if (const std::vector<FrameCost> costs = complete_frames(snapshot, set, second); !costs.empty()) {
        add_frame_means(recent, costs);
        recent.slowest_percent = frame_statistics(latest_frames(snapshot, set, 1000)).slowest_percent;
        range = {costs.front().frame.start, costs.back().frame.end};
        recent.age = snapshot.range.end - range.end;
        shares = static_cast<double>(costs.size());
    }
    const std::vector<SiteStatistics> sites = zone_statistics(snapshot, range, stop).sites;
    if (recent.bound == Bound::waiting && waits_for_display(snapshot, sites)) recent.bound = Bound::vsync;
    recent.cpu_zones = costliest(snapshot, sites, shares);
    recent.gpu_zones = costliest(snapshot, gpu_zone_statistics(snapshot, range, stop), shares);
    return recent;
}

std::vector<BudgetState> recent_overruns(const Snapshot& snapshot, SiteId set, const std::stop_token& stop) {
    if (list_of<ZoneBudget>(snapshot).empty()) return {};
    std::vector<Frame> frames;
    for (const FrameCost& cost : complete_frames(snapshot, set, second)) {
        frames.push_back(cost.frame);
    }
    std::vector<BudgetState> states = budget_states(snapshot, frames, stop);
    std::erase_if(states, [](const BudgetState& state) { return state.frames_over == 0; });
    std::ranges::stable_sort(states, {}, [](const BudgetState& state) { return state.limit - state.worst; });
    return states;
}

bool is_paused(const Snapshot& snapshot) {
    const std::vector<Pause> listed = list_of<Pause>(snapshot);
    const auto is_open = [](const Pause& pause) { return pause.state == ZoneState::open; };
    return !listed.empty() && std::ranges::any_of(intervals_in<Pause>(snapshot, range_of(listed.back())), is_open);
}

OverheadRate overhead_between(const OverheadSample& earlier, const OverheadSample& later) {
    const auto length = static_cast<double>(std::max<Time>(later.time - earlier.time, 1));
    const Time collector = later.overhead.collector_cpu - earlier.overhead.collector_cpu;
    const auto zones = static_cast<double>(later.overhead.zones - earlier.overhead.zones);
    return {static_cast<double>(collector + later.reader_cpu - earlier.reader_cpu) / length,
            zones * static_cast<double>(later.overhead.two_timer_reads) / length};
}

}  // namespace visor
