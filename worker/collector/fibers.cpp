#include "worker/collector/fibers.hpp"

#include <fmt/core.h>

namespace visor {
namespace {

constexpr Time idle_limit = 10'000'000'000;

}  // namespace

void Fibers::leave(Seat& seat, Time time) {
    if (seat.track_ == nullptr) return;
    Fiber& fiber = fibers_.at(seat.fiber_);
    builder_.add(FiberRun{fiber.switched_at, std::max(time, fiber.switched_at), fiber.track.id(), seat.thread_});
    fiber.switched_at = time;
    fiber.seat = nullptr;
    seat = Seat(seat.thread_);
}

void Fibers::switch_to(Seat& seat, std::uint64_t fiber, std::string_view name, Time time) {
    leave(seat, time);
    if (fiber == 0) return;
    auto found = fibers_.find(fiber);
    if (found == fibers_.end()) {
        if (fibers_.size() == max_fibers) {
            reports_.report(Fault::too_many_fibers, SiteId::none, TrackId::none, time);
            return;
        }
        const Track track{writers_.add_track(), fmt::format("fiber {:#x}", fiber), 0, true};
        found = fibers_.emplace(fiber, Fiber{{builder_, reports_, track, time, writers_.joined_late()}, time}).first;
    }
    Fiber& entered = found->second;
    // Two cores can read their timers a few cycles out of order, which puts an enter before its leave.
    if (entered.seat != nullptr) leave(*entered.seat, time);
    if (!name.empty()) builder_.name_track(entered.track.id(), name);
    entered.track.suspend({entered.switched_at, time});
    entered.switched_at = time;
    entered.seat = &seat;
    seat.fiber_ = fiber;
    seat.track_ = &entered.track;
}

std::vector<FiberRun> Fibers::running(Time now) const {
    std::vector<FiberRun> runs;
    for (const auto& [id, fiber] : fibers_) {
        if (fiber.seat == nullptr || runs.size() == RecordEncoder::max_records) continue;
        runs.push_back({fiber.switched_at, now, fiber.track.id(), fiber.seat->thread_, ZoneState::open});
    }
    return runs;
}

void Fibers::retire_idle(Time now) {
    for (auto at = fibers_.begin(); at != fibers_.end();) {
        Fiber& fiber = at->second;
        if (fiber.seat == nullptr && !fiber.track.has_open_zones() && now - fiber.switched_at > idle_limit) {
            fiber.track.close(fiber.switched_at);
            at = fibers_.erase(at);
        } else {
            ++at;
        }
    }
}

}  // namespace visor
