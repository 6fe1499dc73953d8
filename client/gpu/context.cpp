#include "client/gpu/context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <stdexcept>
#include <utility>

#include "client/gpu/nesting.hpp"

namespace visor::gpu {
namespace {

GpuContextInfo checked(GpuContextInfo info) {
    if (info.valid_bits < 1 || info.valid_bits > 64) {
        throw std::invalid_argument(fmt::format("GPU context: valid_bits is {}, not 1 to 64", info.valid_bits));
    }
    if (!(info.period_ns >= 1e-3 && info.period_ns <= 1e6)) {
        throw std::invalid_argument(
            fmt::format("GPU context: period_ns is {}, not 0.001 to 1,000,000", info.period_ns));
    }
    return info;
}

// By how much `elapsed` nanoseconds on the CPU's clock may be exceeded on the GPU's.
std::int64_t tolerance(std::int64_t elapsed) {
    return 1'000'000 + elapsed / 100;
}

}  // namespace

Context::Context(Sink& sink, GpuContextInfo info)
    : sink_(sink), info_(checked(std::move(info))), clock_(info_.period_ns, info_.valid_bits) {
    info_.id = sink_.add_context(info_);
    if (info_.id == GpuContextId::none) throw std::runtime_error("there are too many GPU contexts");
}

Context::~Context() {
    sink_.remove_context(info_.id);
}

void Context::set_name(std::string name) {
    info_.name = std::move(name);
    sink_.update_context(info_);
}

void Context::calibrate(std::uint64_t timestamp, OsTime before, OsTime after) {
    clock_.calibrate(timestamp, {raw(std::min(before, after)), raw(after)});
}

void Context::resynchronise(std::uint64_t timestamp, OsTime before, OsTime after) {
    publish(clock_.place(timestamp, {raw(before), raw(after)}).accuracy_ns);
}

void Context::report(std::span<const RawZone> zones, std::uint64_t lost, OsTime first_submit) {
    const OsTime now = sink_.now();
    std::optional<OsTime> end;
    if (!zones.empty()) end = record(zones, now);
    if (!zones.empty() && !end) {
        lost += zones.size();
        if (!std::exchange(warned_impossible_, true)) {
            sink_.warn(
                fmt::format("GPU context \"{}\": timestamps that do not fit between their submit and "
                            "their result are counted as lost; is the period {} ns?",
                            info_.name, info_.period_ns));
        }
    }
    if (lost != 0) sink_.record(GpuLossEvent{info_.id, first_submit, std::max(first_submit, end.value_or(now)), lost});
}

void Context::warn_of_endless_zone(SiteId site) {
    if (std::exchange(warned_endless_, true)) return;
    sink_.warn(fmt::format("the GPU zone {} begins on \"{}\" but does not end there, so it is counted as lost",
                           sink_.describe(site), info_.name));
}

// Returns the last end, or nothing if the timestamps are impossible. One origin serves all the
// zones, so that an error in the offset changes no length and no order.
std::optional<OsTime> Context::record(std::span<const RawZone> zones, OsTime now) {
    const std::uint64_t origin = zones.front().begin;
    Clock::Bounds bounds{std::numeric_limits<std::int64_t>::min(), raw(now)};
    Latest last{origin, 0};
    std::vector<OrderedZone> placed;
    placed.reserve(zones.size());
    for (const RawZone& zone : zones) {
        const std::int64_t start = clock_.nanoseconds_between(origin, zone.begin);
        const std::int64_t end = clock_.nanoseconds_between(origin, zone.end);
        if (start - end > tolerance(0)) return std::nullopt;
        bounds.earliest = std::max(bounds.earliest, raw(zone.submitted.time) - start);
        if (end > last.time) last = {zone.end, end};
        placed.push_back({{.context = info_.id,
                           .site = zone.recorded.site,
                           .start = OsTime{start},
                           .end = OsTime{std::max(start, end)},
                           .recorded_on = zone.recorded.track,
                           .recorded_at = zone.recorded.time,
                           .submitted_on = zone.submitted.track,
                           .submitted_at = zone.submitted.time,
                           .work = zone.work},
                          zone.begin_order,
                          zone.end_order});
    }
    bounds.latest -= last.time;
    if (bounds.earliest - bounds.latest > tolerance(raw(now) - raw(zones.front().submitted.time))) return std::nullopt;
    bounds.latest = std::max(bounds.latest, bounds.earliest);

    nest(placed);
    clock_.note_order(origin, last.timestamp);
    const std::int64_t offset = place(origin, bounds, raw(placed.front().event.start));
    for (OrderedZone& zone : placed) {
        zone.event.start = OsTime{raw(zone.event.start) + offset};
        zone.event.end = OsTime{raw(zone.event.end) + offset};
        sink_.record(zone.event);
    }
    for (const RawZone& zone : zones) {
        for (const SemaphoreUse& use : zone.semaphores) {
            const std::int64_t time = clock_.nanoseconds_between(origin, use.signals ? zone.end : zone.begin);
            sink_.record(GpuSemaphoreEvent{info_.id, OsTime{time + offset}, use});
        }
    }
    latest_ = {last.timestamp, last.time + offset};
    return OsTime{latest_->time};
}

// `first_start` is the earliest zone's, counted from the origin.
std::int64_t Context::place(std::uint64_t origin, Clock::Bounds bounds, std::int64_t first_start) {
    Clock::Position position = clock_.place(origin, bounds);
    // A correction to the offset should not make work overlap that ran back to back.
    if (latest_ && clock_.nanoseconds_between(latest_->timestamp, origin) + first_start >= 0) {
        const std::int64_t overlap = latest_->time - (position.time + first_start);
        if (overlap > 0) {
            const std::int64_t shift = std::min({overlap, position.accuracy_ns, bounds.latest - position.time});
            position.time += shift;
            position.accuracy_ns += shift;
        }
    }
    publish(position.accuracy_ns);
    return position.time;
}

// The accuracy changes with each result, so it is rounded up, and lowered only by large steps.
void Context::publish(std::int64_t accuracy_ns) {
    const auto rounded = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(accuracy_ns)));
    const bool same_accuracy = rounded <= info_.accuracy_ns && rounded > info_.accuracy_ns / 8;
    if (same_accuracy && info_.calibration == clock_.calibration() && info_.wrapped == clock_.wrapped()) return;
    info_.accuracy_ns = rounded;
    info_.calibration = clock_.calibration();
    info_.wrapped = clock_.wrapped();
    sink_.update_context(info_);
}

}  // namespace visor::gpu
