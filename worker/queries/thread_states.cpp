#include "worker/queries/thread_states.hpp"

#include <algorithm>
#include <set>

#include "worker/queries/locks.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

// A thread may say what it waits for just before it opens its waiting zone.
constexpr Time await_lead = millisecond;

// What is open reaches only to the end of what is known.
template <typename Interval>
bool lasts_past(const Interval& interval, Time time) {
    return interval.end > time || interval.state == ZoneState::open;
}

void add_locks(ThreadState& state, const std::vector<LockUse>& uses, Time time) {
    const auto is_held = [&](const LockUse& use) { return use.obtained && use.acquired <= time; };
    for (const LockUse& use : uses) {
        if (use.track != state.track) continue;
        if (is_held(use)) {
            state.holds.push_back(use);
        } else {
            state.waits_for = use;
        }
    }
    for (const LockUse& use : uses) {
        if (state.waits_for && use.lock == state.waits_for->lock && is_held(use)) state.holders.push_back(use);
    }
}

void add_jobs(ThreadState& state, const Snapshot& snapshot, const std::vector<Flow>& flows, Time time) {
    std::set<std::pair<bool, std::uint64_t>> awaited;
    if (!state.zones.empty() && snapshot.site(state.zones.back().site).waiting) {
        for (const Await& await : records_in<Await>(snapshot, {state.zones.back().start - await_lead, time})) {
            if (await.track == state.track) awaited.emplace(await.is_group, await.id);
        }
    }
    for (const Flow& flow : flows) {
        if (flow.ran_on == state.track && flow.began <= time) {
            state.job = flow;
        } else if (awaited.contains({false, flow.id}) || (flow.group != 0 && awaited.contains({true, flow.group}))) {
            state.awaited.push_back(flow);
        }
    }
}

bool is_in_nothing(const ThreadState& state) {
    return state.zones.empty() && !state.waits_for && state.holds.empty() && !state.job;
}

bool waits_on(const ThreadState& waiter, TrackId track) {
    return std::ranges::count(waiter.holders, track, &LockUse::track) > 0 ||
           std::ranges::count(waiter.awaited, track, &Flow::ran_on) > 0;
}

}  // namespace

std::vector<ThreadState> thread_states(const Snapshot& snapshot, Time time) {
    const TimeRange moment{time, time};
    const auto going_on = [&](auto intervals) {
        std::erase_if(intervals, [&](const auto& interval) { return !lasts_past(interval, time); });
        return intervals;
    };
    const std::vector<LockUse> uses = going_on(lock_uses_in(snapshot, moment, false));
    const std::vector<Flow> flows = going_on(intervals_in<Flow>(snapshot, moment));
    const std::vector<FiberRun> runs = going_on(intervals_in<FiberRun>(snapshot, moment));

    std::vector<ThreadState> states;
    for (const auto& [id, track] : snapshot.tracks) {
        ThreadState state{id, going_on(zones_in(snapshot, id, moment))};
        add_locks(state, uses, time);
        add_jobs(state, snapshot, flows, time);
        if (const auto run = std::ranges::find(runs, id, &FiberRun::thread); run != runs.end())
            state.fiber = run->fiber;
        if (!is_in_nothing(state) || !(track.ended || track.is_fiber)) states.push_back(std::move(state));
    }
    return states;
}

std::vector<ThreadState> states_at_incident(const Snapshot& snapshot, Time time, TrackId at_fault) {
    std::vector<ThreadState> states = thread_states(snapshot, time);
    auto rest = states.begin();
    const auto bring_forward = [&](auto is_next) { rest = std::stable_partition(rest, states.end(), is_next); };
    bring_forward([&](const ThreadState& state) { return state.track == at_fault; });
    for (auto waiter = states.begin(); waiter != rest; ++waiter) {
        bring_forward([&](const ThreadState& state) { return waits_on(*waiter, state.track); });
    }
    bring_forward([](const ThreadState& state) { return state.waits_for || !state.holds.empty(); });
    bring_forward([](const ThreadState& state) { return !is_in_nothing(state); });
    return states;
}

}  // namespace visor
