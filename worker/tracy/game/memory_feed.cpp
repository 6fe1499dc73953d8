#include "worker/tracy/game/memory_feed.hpp"

#include "worker/blocks/records.hpp"
#include "worker/queries/memory.hpp"

namespace visor::tracy_wire {

void MemoryFeed::skip() {
    has_skipped_ = true;
    for (auto& [pool, state] : pools_) {
        state.is_in_step = false;
    }
}

void MemoryFeed::add(const Block& block) {
    const SiteId pool{block.series().stream};
    State& state = pools_[pool];
    if (has_skipped_ && !state.is_in_step) begin_anew(pool, state, out_.snapshot().range.start);
    if (block.series().type != BlockType::memory) return;
    for (const MemoryEvent& event : decode_records<MemoryEvent>(block)) {
        if (event.time <= state.told_until) continue;
        put(pool, state, event.kind == MemoryEvent::Kind::freed ? Kind::free : Kind::alloc, event.time,
            event.allocation);
    }
}

void MemoryFeed::begin_anew(SiteId pool, State& state, Time time) {
    // The viewer loses its place in time if a pool that it does not know is discarded.
    if (state.is_used) {
        out_.put({.kind = Kind::discard, .time = state.last, .thread = out_.thread({}), .key = Outlet::name_key(pool)});
    }
    state.is_in_step = true;
    state.told_until = time;
    for (const Allocation& live : live_allocations(out_.snapshot(), pool, time).value_or(std::vector<Allocation>())) {
        put(pool, state, Kind::alloc, live.allocated, live);
    }
}

// The heap has a name too, since the viewer's pool without one cannot be discarded.
void MemoryFeed::put(SiteId pool, State& state, Kind kind, Time time, const Allocation& allocation) {
    state.last = std::max(state.last, time);
    state.is_used = state.is_used || kind == Kind::alloc;
    if (!state.is_used) return;
    const auto traits =
        static_cast<std::uint8_t>(staged | (kind == Kind::alloc ? out_.put_stack(allocation.stack, true) : 0));
    out_.put({.kind = Kind::staged_pool, .key = Outlet::name_key(pool)});
    out_.put({.kind = kind,
              .traits = traits,
              .time = state.last,
              .thread = out_.thread(allocation.track),
              .id = allocation.address,
              .value = std::min(allocation.size, (std::uint64_t{1} << 48) - 1)});
}

}  // namespace visor::tracy_wire
