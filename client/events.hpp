// The words of a thread's stream. A zone's begin or end is one word (see visor/detail/writer.h);
// any other event is a head word, then one of the structs below, then its text, if it has any.
//
//      63                      24 23             8 7      2  1   0
//     +--------------------------+----------------+--------+---+---+
//     | low 40 bits of the ticks | bytes to follow |  type  | 1 | 0 |
//     +--------------------------+----------------+--------+---+---+
#pragma once

#include <cstddef>
#include <cstdint>

#include <visor/visor.h>

#include "client/gpu_events.hpp"
#include "client/units.hpp"

namespace visor {

using Word = std::uint64_t;

// Longer texts are cut.
constexpr std::size_t max_text_bytes = 4096;
constexpr std::size_t max_thread_name_bytes = 63;
// Of a span's text, a bookmark, and a section's category or label.
constexpr std::size_t max_label_bytes = 255;
constexpr std::uint32_t max_image_side = 320;

enum class EventType : std::uint8_t {
    time_base,
    loss,
    thread_name,
    zone_text,
    zone_name,
    zone_value,
    zone_color,
    fiber,
    frame,
    plot,
    message,
    gpu_zone,
    gpu_loss,
    gpu_semaphore,
    refusal,
    lock,
    allocation,
    span,
    section,
    flow,
    bookmark,
    image_row,
    stack,
    total,
};

constexpr std::uint32_t bit_of(EventType type) {
    return 1U << raw(type);
}

// Opens each recording's part of a stream, and recurs before 40 bits of ticks become ambiguous.
struct TimeBaseEvent {
    static constexpr EventType type = EventType::time_base;
    Ticks ticks;
    std::uint64_t generation;
};

// The thread had no chunk from `start` until this event.
struct LossEvent {
    static constexpr EventType type = EventType::loss;
    Ticks start;
    std::uint64_t events;
    std::uint64_t fiber;   // what the thread runs now
    std::uint32_t closed;  // zones from before the loss that ended during it
    std::uint32_t opened;  // zones that began during it and are still open
    std::uint32_t types;   // bit_of() each type of event that was lost
};

struct ThreadNameEvent {
    static constexpr EventType type = EventType::thread_name;
};

template <EventType Type>
struct AnnotationEvent {
    static constexpr EventType type = Type;
    SiteId site;
    std::int64_t number;
};
using ZoneTextEvent = AnnotationEvent<EventType::zone_text>;
using ZoneNameEvent = AnnotationEvent<EventType::zone_name>;
using ZoneValueEvent = AnnotationEvent<EventType::zone_value>;
using ZoneColorEvent = AnnotationEvent<EventType::zone_color>;

// The text is the fiber's name.
struct FiberEvent {
    static constexpr EventType type = EventType::fiber;
    std::uint64_t fiber;  // 0 is the thread itself
};

struct FrameEvent {
    static constexpr EventType type = EventType::frame;
    enum class Kind : std::uint32_t { mark, inferred_mark, begin, end };
    SiteId set;
    Kind kind;
};

struct PlotEvent {
    static constexpr EventType type = EventType::plot;
    SiteId plot;
    double value;
};

struct MessageEvent {
    static constexpr EventType type = EventType::message;
    VisorSeverity severity;
};

// A plot's point or a frame whose name did not fit in the table of sites.
struct RefusalEvent {
    static constexpr EventType type = EventType::refusal;
};

struct LockEvent {
    static constexpr EventType type = EventType::lock;
    enum class Kind : std::uint16_t { waiting, acquired, gave_up, releasing };
    std::uint64_t lock;
    SiteId site;
    Kind kind;
    std::uint16_t shared;
};

struct AllocationEvent {
    static constexpr EventType type = EventType::allocation;
    enum class Kind : std::uint32_t { alloc, free, discard };
    std::uint64_t address;
    std::uint64_t size;
    SiteId pool;
    Kind kind;
};

struct SpanEvent {
    static constexpr EventType type = EventType::span;
    std::uint64_t id;
    SiteId site;  // none ends it
};

// The text is the category, then the label.
struct SectionEvent {
    static constexpr EventType type = EventType::section;
    std::uint64_t id;
    std::uint32_t category_bytes;
    bool begins;
};

struct FlowEvent {
    static constexpr EventType type = EventType::flow;
    enum class Kind : std::uint32_t { submit, begin, end, await_job, await_group };
    std::uint64_t id;
    Kind kind;
    SiteId site;
    std::uint64_t group;
};

struct BookmarkEvent {
    static constexpr EventType type = EventType::bookmark;
    bool asks_for_hitch;
};

// The text is the row's pixels.
struct ImageRowEvent {
    static constexpr EventType type = EventType::image_row;
    std::uint32_t row;
    std::uint32_t rows;
    std::uint32_t frames_ago;
};

// The text is the addresses, innermost first. The event's own time is when the taking began.
struct StackEvent {
    static constexpr EventType type = EventType::stack;
    Ticks taken;
};

struct TotalEvent {
    static constexpr EventType type = EventType::total;
    SiteId site;
    std::uint32_t frames_ago;
    std::uint32_t calls;
    double self_ms;
    double total_ms;
};

template <typename Event>
inline constexpr EventType type_of = Event::type;
template <>
inline constexpr EventType type_of<GpuZoneEvent> = EventType::gpu_zone;
template <>
inline constexpr EventType type_of<GpuLossEvent> = EventType::gpu_loss;
template <>
inline constexpr EventType type_of<GpuSemaphoreEvent> = EventType::gpu_semaphore;

constexpr int code_bits = VISOR_DETAIL_CODE_BITS;
constexpr std::uint32_t end_bit = VISOR_DETAIL_END_BIT;
constexpr std::uint32_t head_bit = 2;

constexpr VisorZone zone_of(SiteId site) {
    return raw(site) << 2;
}

// Takes a word or a VisorZone.
constexpr SiteId site_of(Word word) {
    return SiteId{static_cast<std::uint32_t>(word & ((1U << code_bits) - 1)) >> 2};
}

constexpr Word head_word(EventType type, std::size_t bytes, Ticks ticks) {
    return raw(ticks) << code_bits | bytes << 8 | Word{raw(type)} << 2 | head_bit;
}

constexpr EventType type_in(Word head) {
    return EventType{static_cast<std::uint8_t>(head >> 2 & 63)};
}

constexpr std::size_t bytes_after(Word head) {
    return head >> 8 & 0xFFFF;
}

constexpr std::size_t words_for(std::size_t bytes) {
    return (bytes + sizeof(Word) - 1) / sizeof(Word);
}

// How many ticks after `base` the word was written. Right within 2^39 ticks either way.
constexpr std::int64_t ticks_after(Ticks base, Word word) {
    return static_cast<std::int64_t>(word - (raw(base) << code_bits)) >> code_bits;
}

}  // namespace visor
