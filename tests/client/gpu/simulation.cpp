#include "tests/client/gpu/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace visor::test {

GpuContextId FakeSink::add_context(const GpuContextInfo& info) {
    contexts.push_back(info);
    return contexts.back().id = GpuContextId{static_cast<std::uint32_t>(contexts.size())};
}

std::uint64_t GpuModel::timestamp_at(std::int64_t time) const {
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - valid_bits);
    const double ticks = static_cast<double>(time + offset_ns) * (1 + drift_ppm * 1e-6) / period_ns;
    return (static_cast<std::uint64_t>(ticks) & mask) | (static_cast<std::uint64_t>(time) * 0x9E3779B97F4A7C15 & ~mask);
}

std::int64_t GpuModel::wrap_ns() const {
    return std::llround(std::ldexp(period_ns, static_cast<int>(valid_bits)));
}

Simulation::Simulation(FakeSink& sink, const GpuModel& given)
    : model(given), timer(sink, *this, given.max_zones), sink_(sink), slots_(given.max_zones * 2) {
    for (std::uint32_t queue = 0; queue < model.queues; ++queue) {
        timer.add_queue({.name = "Queue", .period_ns = model.period_ns, .valid_bits = model.valid_bits});
        queues_.push_back({sink.contexts.back().id});
    }
}

Simulation::Zone Simulation::begin(Buffer& buffer, std::uint32_t site, TrackId track) {
    const auto begun = timer.begin(&buffer, {sink_.now(), track, SiteId{site}});
    buffer.commands_.push_back({0, site, false, begun ? std::optional(begun->slot) : std::nullopt});
    return {begun ? begun->zone : 0, site};
}

void Simulation::end(Buffer& buffer, Zone zone) {
    buffer.commands_.push_back({0, zone.site, true, zone.id != 0 ? timer.book().end(&buffer, zone.id) : std::nullopt});
}

void Simulation::zone(Buffer& buffer, std::uint32_t site, std::int64_t ns) {
    const Zone begun = begin(buffer, site);
    work(buffer, ns);
    end(buffer, begun);
}

void Simulation::execute(Buffer& primary, const Buffer& secondary) {
    const gpu::Commands handle = &secondary;
    timer.book().execute(&primary, {&handle, 1});
    primary.commands_.insert(primary.commands_.end(), secondary.commands_.begin(), secondary.commands_.end());
}

void Simulation::restart(Buffer& buffer) {
    timer.book().discard(&buffer);
    buffer.commands_.clear();
}

void Simulation::submit(const std::vector<const Buffer*>& buffers, std::uint32_t queue_number) {
    timer.submit(queue_number, std::vector<gpu::Commands>(buffers.begin(), buffers.end()), TrackId{9});
    Queue& queue = queues_.at(queue_number);
    std::int64_t time = std::max(queue.busy_until, sink_.time + latency_ns);
    for (const Buffer* buffer : buffers) {
        for (const Buffer::Command& command : buffer->commands_) {
            time += command.work_ns;
            if (command.slot) schedule(time, {*command.slot, model.timestamp_at(time)});
            if (command.site == 0) continue;
            if (!command.is_end) {
                queue.open[command.site] = time;
                ++zones_submitted;
            } else if (const auto open = queue.open.extract(command.site)) {
                runs_.emplace(open.mapped(), Run{queue.context, command.site, time});
            }
        }
    }
    queue.busy_until = time;
}

void Simulation::fail_to_submit(const Buffer& buffer) {
    const gpu::Commands handle = &buffer;
    timer.submit(0, {&handle, 1}, TrackId{9});
}

void Simulation::drain() {
    for (const Queue& queue : queues_) {
        sink_.time = std::max(sink_.time.load(), queue.busy_until);
    }
    timer.collect();
}

void Simulation::schedule(std::int64_t time, Step step) {
    ++slots_.at(step.slot).pending;
    steps_.emplace(time, step);
}

void Simulation::catch_up() {
    if (device_lost) throw std::runtime_error("the device is lost");
    while (!steps_.empty() && steps_.begin()->first <= sink_.time) {
        const Step step = steps_.extract(steps_.begin()).mapped();
        Slot& slot = slots_[step.slot];
        if (step.timestamp && !slot.is_reset) breaches_.emplace_back("a slot was written without a reset");
        slot = {true, !step.timestamp, step.timestamp, slot.pending - 1};
    }
}

// The ticket is the time at which the reset runs.
std::uint64_t Simulation::reset(std::uint32_t queue, std::span<const gpu::SlotRange> slots, bool in_flight) {
    catch_up();
    const bool on_host = model.host_reset && !in_flight;
    const std::int64_t time = std::max(queues_.at(queue).busy_until, sink_.time + latency_ns);
    for (const gpu::SlotRange range : slots) {
        for (std::uint32_t slot = range.first; slot < range.first + range.count; ++slot) {
            if (on_host && slots_.at(slot).pending != 0) breaches_.emplace_back("the host reset a slot in flight");
            schedule(on_host ? sink_.time.load() : time, {slot});
        }
    }
    resets_on_gpu += on_host ? 0 : 1;
    return on_host ? 0 : time;
}

bool Simulation::has_reset(std::uint32_t /*queue*/, std::uint64_t ticket) {
    catch_up();
    return static_cast<std::int64_t>(ticket) <= sink_.time;
}

void Simulation::read(std::uint32_t /*queue*/, std::uint32_t first,
                      std::span<std::optional<std::uint64_t>> timestamps) {
    catch_up();
    ++reads;
    for (std::size_t i = 0; i < timestamps.size(); ++i) {
        if (!slots_.at(first + i).ever_reset && !reads_any_slot())
            breaches_.emplace_back("a slot was read before its first reset");
        timestamps[i] = slots_[first + i].timestamp;
    }
}

std::optional<std::uint64_t> Simulation::read_clock(std::uint32_t /*queue*/) {
    if (!model.calibrates || device_lost) return std::nullopt;
    const std::uint64_t timestamp = model.timestamp_at(sink_.time + 1 * us + model.calibration_error_ns);
    wait(4 * us);
    return model.calibrates_to_zero ? 0 : timestamp;
}

std::vector<std::string> Simulation::faults(std::int64_t position_ns, std::int64_t length_ns) const {
    std::vector<std::string> found = breaches_;
    std::multimap<std::int64_t, Run> unmatched = runs_;
    for (const GpuZoneEvent& zone : sink_.zones) {
        if (raw(zone.context) < raw(queues_.front().context)) continue;
        const std::int64_t start = raw(zone.start);
        const std::int64_t length = raw(zone.end) - start;
        const auto last = unmatched.upper_bound(start + position_ns);
        const auto run = std::find_if(unmatched.lower_bound(start - position_ns), last, [&](const auto& each) {
            return each.second.context == zone.context && each.second.site == raw(zone.site) &&
                   std::abs(each.second.end - each.first - length) <= length_ns;
        });
        if (run == last) {
            found.push_back(fmt::format("site {} did not run at {} for {} ns", raw(zone.site), start, length));
        } else {
            unmatched.erase(run);
        }
        if (zone.start < zone.submitted_at) found.push_back(fmt::format("the zone at {} precedes its submit", start));
    }
    return found;
}

}  // namespace visor::test
