#include "tests/worker/rig.hpp"

#include <array>

#include <fmt/core.h>

#include "worker/queries/messages.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

constexpr Time os_origin = 5000 * second;

std::string describe(std::string_view name, const Zone& zone) {
    constexpr std::array states{"", " open", " cut"};
    return fmt::format("{} {}-{} self {} depth {}{}", name, zone.start, zone.end, zone.self, zone.depth,
                       states.at(raw(zone.state)));
}

}  // namespace

Rig::Rig(std::size_t pool_bytes, std::size_t budget_bytes)
    : history(budget_bytes), builder([this](const BlockPtr& block) { history.add(block); }) {
    const auto read_clocks = [this] {
        const ClockSample sample{at(now), OsTime{os_origin + now}};
        if (after_clock_read) after_clock_read();
        return sample;
    };
    writers.start(pool_bytes);
    collector.emplace(writers, sites, builder, read_clocks, read_clocks(), budget_bytes / 4);
}

Writer& Rig::thread(std::string_view name, std::uint64_t os_id) {
    Writer& writer = writers.add(os_id);
    writer.renew();
    put(writer, ThreadNameEvent{}, now, name);
    return writer;
}

SiteId Rig::site(std::string_view name, std::uint32_t flags) {
    return sites.add({name, "function", "game.cpp", 7, 0, flags}, SiteTable::Origin::source);
}

Ticks Rig::at(Time time) {
    now = std::max(now, time);
    return Ticks{first_tick + 2 * time};
}

void Rig::acquire(Writer& writer, SiteId lock, Time start, Time acquired, bool shared) {
    if (start < acquired) put(writer, LockEvent{raw(lock), lock, LockEvent::Kind::waiting, shared}, start);
    put(writer, LockEvent{raw(lock), lock, LockEvent::Kind::acquired, shared}, acquired);
}

void Rig::release(Writer& writer, SiteId lock, Time time) {
    put(writer, LockEvent{raw(lock), {}, LockEvent::Kind::releasing}, time);
}

void Rig::alloc(Writer& writer, SiteId pool, std::uint64_t address, std::uint64_t size, Time time) {
    put(writer, AllocationEvent{address, size, pool, AllocationEvent::Kind::alloc}, time);
}

void Rig::free(Writer& writer, SiteId pool, std::uint64_t address, Time time) {
    put(writer, AllocationEvent{address, 0, pool, AllocationEvent::Kind::free}, time);
}

void Rig::submit(Writer& writer, SiteId site, std::uint64_t job, Time time, std::uint64_t group) {
    put(writer, FlowEvent{job, FlowEvent::Kind::submit, site, group}, time);
}

void Rig::run_job(Writer& writer, std::uint64_t job, SiteId zone_site, Time start, Time end_time) {
    put(writer, FlowEvent{job, FlowEvent::Kind::begin}, start);
    zone(writer, zone_site, start, end_time);
    put(writer, FlowEvent{job, FlowEvent::Kind::end}, end_time);
}

void Rig::collect() {
    collector->collect();
    if (!history.needs_checkpoint()) return;
    collector->checkpoint();
    history.note_checkpoint();
}

SnapshotPtr Rig::live() {
    collect();
    return history.publish(collector->tails(), now, {});
}

SnapshotPtr Rig::finish() {
    writers.stop();
    collector->finish();
    return history.publish({}, now, {});
}

std::vector<std::string> described_zones(const Snapshot& snapshot, TrackId track) {
    std::vector<std::string> lines;
    for (const Zone& zone : zones_in(snapshot, track, always)) {
        lines.push_back(describe(snapshot.site(zone.site).name, zone));
    }
    return lines;
}

std::vector<std::string> message_texts(const Snapshot& snapshot) {
    std::vector<std::string> texts;
    for (const Message& message : messages_in(snapshot, always)) {
        texts.push_back(message.text);
    }
    return texts;
}

std::ostream& operator<<(std::ostream& out, const Zone& zone) {
    return out << describe(std::to_string(raw(zone.site)), zone) << ' ' << zone.annotation.text;
}

}  // namespace visor
