// The calls for what may end on another thread: locks, allocations, spans, sections and flows.

#include <array>

#include "client/clock.hpp"
#include "client/recorder.hpp"
#include "client/text.hpp"

namespace visor {
namespace {

VisorSite heap = {"heap"};

[[gnu::always_inline]] inline void record_lock(Writer* writer, LockEvent::Kind kind, VisorSite* site,
                                               const volatile void* lock, bool shared) {
    if (writer == nullptr) return;
    const SiteId id = site != nullptr ? intern(*site) : SiteId::overflow;
    writer->emplace<LockEvent>(read_ticks(), reinterpret_cast<std::uintptr_t>(lock), id, kind, shared);
}

// By name alone, so that the place of an allocation and that of its free name one pool.
[[gnu::noinline]] SiteId add_pool(VisorSite& pool) {
    const SiteId id = intern({.name = text_of(pool.name), .flags = site_in_bytes}, SiteTable::Origin::source);
    std::atomic_ref(pool.id).store(zone_of(id), std::memory_order_release);
    return id;
}

[[gnu::always_inline]] inline void record_allocation(AllocationEvent::Kind kind, VisorSite* pool, std::uint64_t address,
                                                     std::uint64_t size) {
    Writer* const writer = thread_writer();
    if (writer == nullptr) return;
    VisorSite& site = pool != nullptr ? *pool : heap;
    const VisorZone known = std::atomic_ref(site.id).load(std::memory_order_acquire);
    const SiteId id = known != 0 ? site_of(known) : add_pool(site);
    writer->emplace<AllocationEvent>(read_ticks(), address, size, id, kind);
}

void record_flow(Writer* writer, FlowEvent::Kind kind, std::uint64_t id) {
    if (writer != nullptr) writer->emplace<FlowEvent>(read_ticks(), id, kind);
}

}  // namespace
}  // namespace visor

using namespace visor;

void visor_lock_waiting(VisorSite* site, const volatile void* lock, bool shared) {
    record_lock(unpaused_writer(), LockEvent::Kind::waiting, site, lock, shared);
}

// Also during a pause, since it may end a wait from before.
void visor_lock_acquired(VisorSite* site, const volatile void* lock, bool shared) {
    record_lock(thread_writer(), LockEvent::Kind::acquired, site, lock, shared);
}

void visor_lock_gave_up(const volatile void* lock) {
    record_lock(thread_writer(), LockEvent::Kind::gave_up, nullptr, lock, false);
}

void visor_lock_releasing(const volatile void* lock) {
    record_lock(thread_writer(), LockEvent::Kind::releasing, nullptr, lock, false);
}

void visor_memory_alloc(VisorSite* pool, uintptr_t address, size_t size) {
    if (address != 0) record_allocation(AllocationEvent::Kind::alloc, pool, address, size);
}

void visor_memory_free(VisorSite* pool, uintptr_t address) {
    if (address != 0) record_allocation(AllocationEvent::Kind::free, pool, address, 0);
}

void visor_memory_discard(VisorSite* pool) {
    record_allocation(AllocationEvent::Kind::discard, pool, 0, 0);
}

VisorSpan visor_span_begin(VisorSite* site, const char* text) {
    Writer* const writer = unpaused_writer();
    if (writer == nullptr || site == nullptr) return 0;
    const SpanEvent event{writer->new_id(), intern(*site)};
    return writer->put(event, read_ticks(), cut_to(max_label_bytes, text_of(text))) ? event.id : 0;
}

void visor_span_end(VisorSpan span) {
    if (Writer* const writer = span != 0 ? thread_writer() : nullptr) writer->put(SpanEvent{span}, read_ticks());
}

VisorSection visor_section_begin(const char* category, const char* label) {
    Writer* const writer = thread_writer();
    if (writer == nullptr) return 0;
    std::array<char, 2 * max_label_bytes> text;
    const std::size_t first = cut_to(max_label_bytes, text_of(category)).copy(text.data(), max_label_bytes);
    const std::size_t second = cut_to(max_label_bytes, text_of(label)).copy(&text[first], max_label_bytes);
    const SectionEvent event{writer->new_id(), static_cast<std::uint32_t>(first), true};
    return writer->put(event, read_ticks(), {text.data(), first + second}) ? event.id : 0;
}

void visor_section_end(VisorSection section) {
    if (Writer* const writer = section != 0 ? thread_writer() : nullptr)
        writer->put(SectionEvent{section}, read_ticks());
}

void visor_flow_submit(VisorSite* site, uint64_t job, uint64_t group) {
    Writer* const writer = unpaused_writer();
    if (writer == nullptr || site == nullptr) return;
    const FlowEvent event{job, FlowEvent::Kind::submit, intern(*site), group};
    writer->put(event, read_ticks());
}

void visor_flow_begin(uint64_t job) {
    record_flow(thread_writer(), FlowEvent::Kind::begin, job);
}

void visor_flow_end(uint64_t job) {
    record_flow(thread_writer(), FlowEvent::Kind::end, job);
}

void visor_flow_await_job(uint64_t job) {
    record_flow(unpaused_writer(), FlowEvent::Kind::await_job, job);
}

void visor_flow_await_group(uint64_t group) {
    record_flow(unpaused_writer(), FlowEvent::Kind::await_group, group);
}
