#include "worker/collector/pools.hpp"

namespace visor {
namespace {

constexpr std::uint64_t max_size = std::uint64_t{1} << 48;
constexpr Time wait_for_late_free = millisecond;
// Short, since the free may be of something from before the recording, whose address is then used again.
constexpr Time wait_for_late_alloc = 1000;
constexpr std::size_t max_oddities = 64;

}  // namespace

Pools::State* Pools::state_of(SiteId site) {
    if (const auto found = pools_.find(site); found != pools_.end()) return &found->second;
    if (pools_.size() == max_pools) return nullptr;
    State& state = pools_[site];
    state.pool = {.site = site, .in_doubt = in_doubt_};
    table_bytes_ += state.live.memory_bytes();
    checkpoint(state);
    return &state;
}

void Pools::add(const AllocationEvent& event, Origin origin) {
    origin.time = time_ = std::max(time_, origin.time);
    if (!oddities_.empty()) report_oddities(time_);
    State* const state = state_of(event.pool);
    if (state == nullptr) {
        builder_.count_loss(TrackId::none, {time_, time_}, 1);
    } else if (event.kind == AllocationEvent::Kind::alloc) {
        allocate(*state, event, origin);
    } else if (event.kind == AllocationEvent::Kind::free) {
        free(*state, event, origin);
    } else {
        discard(*state);
    }
}

void Pools::allocate(State& state, const AllocationEvent& event, const Origin& origin) {
    const Allocation allocation{event.address, std::min(event.size, max_size), time_, origin.track, origin.zone,
                                origin.stack};
    if (Allocation& slot = state.live.find(event.address); slot.address != 0) {
        record(state, MemoryEvent::Kind::freed, slot);
        record(state, MemoryEvent::Kind::allocated, slot = allocation);
        expect_counterpart(event, Fault::missing_free, origin, wait_for_late_free);
    } else if (is_counterpart(event, Fault::stray_free, origin)) {
        record(state, MemoryEvent::Kind::allocated, allocation);
        record(state, MemoryEvent::Kind::freed, allocation);
    } else if (make_room(state)) {
        state.live.insert(allocation);
        record(state, MemoryEvent::Kind::allocated, allocation);
    } else {
        state.pool.in_doubt = true;
        reports_.doubt_memory();
        reports_.report(Fault::too_many_allocations, event.pool, origin.track, time_);
        builder_.count_loss(TrackId::none, {time_, time_}, 1);
    }
}

void Pools::free(State& state, const AllocationEvent& event, const Origin& origin) {
    if (is_counterpart(event, Fault::missing_free, origin)) return;
    Allocation& slot = state.live.find(event.address);
    if (slot.address == 0) return expect_counterpart(event, Fault::stray_free, origin, wait_for_late_alloc);
    record(state, MemoryEvent::Kind::freed, slot);
    state.live.erase(slot);
}

void Pools::discard(State& state) {
    for (const Allocation& slot : state.live.slots()) {
        if (slot.address != 0) record(state, MemoryEvent::Kind::freed, slot);
    }
    state.live.clear();
    // Whatever was lost is gone with the rest.
    state.pool.in_doubt = false;
}

bool Pools::make_room(State& state) {
    if (!state.live.is_full()) return true;
    // Somewhat over, so that one table can take all of a limit that is a power of two, beside small ones.
    if (table_bytes_ + state.live.memory_bytes() > limit_bytes_ + limit_bytes_ / 3) return false;
    table_bytes_ += state.live.memory_bytes();
    state.live.resize(state.live.slots().size() * 2);
    return true;
}

void Pools::shrink() {
    for (auto& [site, state] : pools_) {
        const std::size_t slots = state.live.slots().size();
        if (slots == AllocationTable::least_slots || state.live.size() > slots / 8) continue;
        state.live.resize(slots / 2);
        table_bytes_ -= state.live.memory_bytes();
    }
}

void Pools::record(State& state, MemoryEvent::Kind kind, const Allocation& allocation) {
    Pool& pool = state.pool;
    builder_.add(pool.site, MemoryEvent{time_, kind, allocation});
    if (time_ / millisecond != state.changed_at / millisecond) plot(state);
    pool.bytes += kind == MemoryEvent::Kind::freed ? -allocation.size : allocation.size;
    pool.allocations += kind == MemoryEvent::Kind::freed ? -1 : 1;
    pool.peak_bytes = std::max(pool.peak_bytes, pool.bytes);
    const auto usage = static_cast<double>(pool.bytes);
    if (!state.peak || usage > state.peak->value) state.peak = {time_, usage};
    state.changed_at = time_;
}

void Pools::plot(State& state) {
    if (!state.peak) return;
    const auto usage = static_cast<double>(state.pool.bytes);
    if (state.peak->value > usage) builder_.add(state.pool.site, *state.peak);
    builder_.add(state.pool.site, PlotPoint{state.changed_at, usage});
    state.peak.reset();
}

void Pools::expect_counterpart(const AllocationEvent& event, Fault fault, const Origin& origin, Time patience) {
    if (oddities_.size() == max_oddities) report_oddities(max_time);
    oddities_.push_back({event.pool, event.address, fault, origin, time_ + patience});
}

bool Pools::is_counterpart(const AllocationEvent& event, Fault fault, const Origin& origin) {
    const auto found = std::ranges::find_if(oddities_, [&](const Oddity& oddity) {
        return oddity.address == event.address && oddity.pool == event.pool && oddity.fault == fault &&
               oddity.origin.track != origin.track;
    });
    if (found == oddities_.end()) return false;
    oddities_.erase(found);
    return true;
}

void Pools::report_oddities(Time time) {
    std::erase_if(oddities_, [&](const Oddity& oddity) {
        if (oddity.expires >= time) return false;
        reports_.report(oddity.fault, oddity.pool, oddity.origin.track, oddity.origin.time, oddity.origin.zone);
        return true;
    });
}

void Pools::doubt() {
    in_doubt_ = true;
    reports_.doubt_memory();
    for (auto& [site, state] : pools_) {
        state.pool.in_doubt = true;
    }
}

void Pools::settle(Time time) {
    report_oddities(time);
    for (auto& [site, state] : pools_) {
        plot(state);
    }
}

void Pools::checkpoint(const State& state) {
    const Series series{BlockType::checkpoints, raw(state.pool.site)};
    builder_.add(series, MemoryEvent{time_, MemoryEvent::Kind::checkpoint, {0, state.live.size(), time_}});
    for (const Allocation& slot : state.live.slots()) {
        if (slot.address != 0) builder_.add(series, MemoryEvent{time_, MemoryEvent::Kind::live, slot});
    }
    builder_.seal(series);
}

void Pools::checkpoint(Time time) {
    time_ = std::max(time_, time);
    for (auto& [site, state] : pools_) {
        checkpoint(state);
        // So that the plot of a quiet pool outlives its last change.
        plot(state);
        builder_.add(site, PlotPoint{time_, static_cast<double>(state.pool.bytes)});
    }
}

std::vector<Pool> Pools::list() const {
    std::vector<Pool> pools;
    pools.reserve(pools_.size());
    for (const auto& [site, state] : pools_) {
        pools.push_back(state.pool);
    }
    return pools;
}

}  // namespace visor
