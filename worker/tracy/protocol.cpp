#include "worker/tracy/protocol.hpp"

#include <fmt/core.h>

namespace visor::tracy_wire {
namespace {

// A layout is a list of fields, each a letter and its width in bytes. Event has the letters, and:
//
//     t s c g    a difference from the thread, serial, context-switch or GPU reference
//     p q        the same as t and c, less all that the narrower widths can hold
//     T G        an absolute time
//     L B        the length of the bytes that follow; with B, less 256
//     _          not used by Visor
//
// A row has the layout of the oldest version, and then that of each later one which changed it.
struct Row {
    Kind kind;
    int traits;
    std::array<const char*, 2> layouts;
};

constexpr const char* absent = "-";

using enum Kind;

// In the order of their numbers, which count the rows that a version has.
constexpr std::array rows{
    Row{zone_text, 0, {""}},
    Row{zone_name, 0, {""}},
    Row{message, staged, {"T8", "T8m1"}},
    Row{message, staged | colored, {"T8o3", "T8o3m1"}},
    Row{message, staged | with_stack, {"T8", "T8m1"}},
    Row{message, staged | colored | with_stack, {"T8o3", "T8o3m1"}},
    Row{app_info, 0, {"T8"}},
    Row{zone_begin, staged, {"t8"}},
    Row{zone_begin, staged | with_stack, {"t8"}},
    Row{stack, serial, {""}},
    Row{stack, 0, {""}},
    Row{stack, staged, {""}},
    Row{sample, 0, {"c8h4", "h4q8"}},
    Row{sample, 0, {absent, "h4q4"}},
    Row{sample, 0, {absent, "h4q2"}},
    Row{sample, waiting, {"c8h4", "h4q8"}},
    Row{sample, waiting, {absent, "h4q4"}},
    Row{sample, waiting, {absent, "h4q2"}},
    Row{image, 0, {"i4v2x2m1"}},  // frame, width, height, whether it is upside down
    Row{zone_begin, 0, {"t8k8", "p8k8"}},
    Row{zone_begin, 0, {absent, "p4k8"}},
    Row{zone_begin, 0, {absent, "p2k8"}},
    Row{zone_begin, with_stack, {"t8k8", "p8k8"}},
    Row{zone_begin, with_stack, {absent, "p4k8"}},
    Row{zone_begin, with_stack, {absent, "p2k8"}},
    Row{zone_end, 0, {"t8", "p8"}},
    Row{zone_end, 0, {absent, "p4"}},
    Row{zone_end, 0, {absent, "p2"}},
    Row{lock_wait, 0, {"h4i4s8"}},
    Row{lock_obtain, 0, {"h4i4s8"}},
    Row{lock_release, 0, {"i4s8"}},
    Row{lock_wait, shared, {"h4i4s8"}},
    Row{lock_obtain, shared, {"h4i4s8"}},
    Row{lock_release, shared, {"i4s8h4"}},
    Row{lock_name, 0, {"i4"}},
    Row{alloc, 0, {"s8h4i8v6"}},
    Row{alloc, staged, {"s8h4i8v6"}},
    Row{Kind::free, 0, {"s8h4i8"}},
    Row{Kind::free, staged, {"s8h4i8"}},
    Row{alloc, with_stack, {"s8h4i8v6"}},
    Row{alloc, with_stack | staged, {"s8h4i8v6"}},
    Row{Kind::free, with_stack, {"s8h4i8"}},
    Row{Kind::free, with_stack | staged, {"s8h4i8"}},
    Row{discard, 0, {"s8h4k8"}},
    Row{discard, with_stack, {"s8h4k8"}},
    Row{gpu_begin, 0, {"t8h4v2i1k8"}},  // the value is the query
    Row{gpu_begin, with_stack, {"t8h4v2i1k8"}},
    Row{gpu_begin, staged, {"t8h4v2i1"}},
    Row{gpu_begin, staged | with_stack, {"t8h4v2i1"}},
    Row{gpu_end, 0, {"t8h4v2i1"}},
    Row{gpu_begin, serial, {"s8h4v2i1k8"}},
    Row{gpu_begin, serial | with_stack, {"s8h4v2i1k8"}},
    Row{gpu_begin, serial | staged, {"s8h4v2i1"}},
    Row{gpu_begin, serial | staged | with_stack, {"s8h4v2i1"}},
    Row{gpu_end, serial, {"s8h4v2i1"}},
    Row{plot_integer, 0, {"k8t8v8"}},
    Row{plot_float, 0, {"k8t8v4"}},
    Row{plot_double, 0, {"k8t8v8"}},
    Row{context_switch, 0, {"c8h4i4v1x1m1_3"}},  // from the thread to the id, on the core; why, and its state
    Row{wakeup, 0, {"c8h4v1_2"}},
    Row{gpu_time, 0, {"g8v2i1"}},
    Row{gpu_context_name, 0, {"i1"}},
    Row{other, 0, {"_8_1"}},  // a GPU counter's name
    Row{frame_count, 0, {"k8v1"}},
    Row{symbol, 0, {"v4k8"}},
    Row{other, 0, {""}},  // these three are never sent
    Row{other, 0, {""}},
    Row{other, 0, {""}},
    Row{fiber_enter, 0, {"t8k8h4_4"}},
    Row{fiber_leave, 0, {"t8h4"}},
    Row{section_enter, 0, {absent, "t8i4v2"}},  // the value is the category
    Row{section_leave, 0, {absent, "t8i4"}},
    Row{section_setup, 0, {absent, "v2"}},
    Row{terminate, 0, {""}},
    Row{keep_alive, 0, {""}},
    Row{thread, 0, {"h4"}},
    Row{gpu_calibration, 0, {"G8T8v8i1"}},  // the value is the nanoseconds since the last
    Row{gpu_sync, 0, {"G8T8i1"}},
    Row{crash, 0, {""}},
    Row{crash_report, 0, {"T8k8"}},
    Row{other, 0, {"_4"}},  // a zone's serial number
    Row{zone_color, 0, {"o3"}},
    Row{zone_value, 0, {"v8"}},
    Row{frame_mark, 0, {"T8k8"}},
    Row{frame_begin, 0, {"T8k8"}},
    Row{frame_end, 0, {"T8k8"}},
    Row{vsync, 0, {"T8i4"}},
    Row{location, 0, {"k8i8x8v4o3"}},  // the keys of the name, the function and the file, and the line
    Row{lock_announce, 0, {"i4T8k8m1"}},
    Row{lock_terminate, 0, {"i4T8"}},
    Row{lock_mark, 0, {"h4i4k8"}},
    Row{message, 0, {"T8k8", "T8m1k7"}},
    Row{message, colored, {"T8o3k8", "T8o3m1k7"}},
    Row{message, with_stack, {"T8k8", "T8m1k7"}},
    Row{message, colored | with_stack, {"T8o3k8", "T8o3m1k7"}},
    Row{gpu_context, 0, {"T8G8h4v4i1x1m1"}},  // the value is the period; the extra says whether it is calibrated
    Row{stack_frame, 0, {"v4k8x4"}},          // the line, and the symbol's address and length
    Row{cpu_load, 0, {"T8v4"}},
    Row{other, 0, {"_8_8_8"}},  // energy
    Row{other, 0, {"_8_8"}},    // a thread's process
    Row{other, 0, {"_8_8"}},    // these six are hardware counters
    Row{other, 0, {"_8_8"}},
    Row{other, 0, {"_8_8"}},
    Row{other, 0, {"_8_8"}},
    Row{other, 0, {"_8_8"}},
    Row{other, 0, {"_8_8"}},
    Row{plot_config, 0, {"k8m1x1v1o4"}},  // its unit, and whether it is stepped and filled
    Row{parameter, 0, {"i4k8m1v4"}},
    Row{acknowledgement, 0, {""}},
    Row{no_source, 0, {"i4"}},
    Row{no_code, 0, {""}},
    Row{other, 0, {"_8_8"}},  // a core's place
    Row{text, 0, {"L2", "B2"}},
    Row{second_text, 0, {"L2", "B2"}},
    Row{text, 0, {absent, "L1"}},
    Row{second_text, 0, {absent, "L1"}},
    Row{staged_pool, 0, {"k8"}},
    Row{other, 0, {"_8"}},      // a thread's group
    Row{other, 0, {"_8_8_7"}},  // a GPU counter's value
    Row{string, 0, {"k8L2"}},
    Row{thread_name, 0, {"k8L2"}},
    Row{plot_name, 0, {"k8L2"}},
    Row{staged_location, 0, {"k8L2"}},
    Row{staged_stack, 0, {"k8L2"}},
    Row{staged_script_stack, 0, {"k8L2"}},
    Row{frame_name, 0, {"k8L2"}},
    Row{staged_image, 0, {"k8L4"}},
    Row{external_name, 0, {"k8L2"}},
    Row{external_thread_name, 0, {"k8L2"}},
    Row{code, 0, {"k8L4"}},
    Row{other, 0, {"k8L4"}},  // a source file
    Row{fiber_name, 0, {"k8L2"}},
};

Field field_of(char letter, std::uint8_t bytes) {
    using Form = Field::Form;
    const auto plain = [&](std::size_t offset) {
        return Field{Form::plain, Reference::none, bytes, static_cast<std::uint8_t>(offset)};
    };
    const auto delta = [&](Reference reference) { return Field{Form::delta, reference, bytes, offsetof(Event, time)}; };
    const auto packed = [&](Reference reference) {
        const std::int64_t bias = (bytes > 2 ? 1 << 16 : 0) + (bytes > 4 ? std::int64_t{1} << 32 : 0);
        return Field{Form::packed_delta, reference, bytes, offsetof(Event, time), bias};
    };
    // clang-format off
    switch (letter) {
        case 't': return delta(Reference::thread);
        case 's': return delta(Reference::serial);
        case 'c': return delta(Reference::context_switch);
        case 'p': return packed(Reference::thread);
        case 'q': return packed(Reference::context_switch);
        case 'g': return {Form::delta, Reference::gpu, bytes, offsetof(Event, gpu)};
        case 'L': return {Form::payload, Reference::none, bytes};
        case 'B': return {Form::payload, Reference::none, bytes, 0, 256};
        case 'T': return plain(offsetof(Event, time));
        case 'G': return plain(offsetof(Event, gpu));
        case 'h': return plain(offsetof(Event, thread));
        case 'k': return plain(offsetof(Event, key));
        case 'i': return plain(offsetof(Event, id));
        case 'v': return plain(offsetof(Event, value));
        case 'o': return plain(offsetof(Event, color));
        case 'm': return plain(offsetof(Event, mode));
        case 'x': return plain(offsetof(Event, extra));
        default: return plain(offsetof(Event, unused));
    }
    // clang-format on
}

std::vector<EventType> types_of(std::size_t column) {
    std::vector<EventType> types;
    for (const Row& row : rows) {
        std::size_t latest = column;
        while (row.layouts.at(latest) == nullptr) {
            --latest;
        }
        const std::string_view layout = row.layouts.at(latest);
        if (layout == absent) continue;
        EventType& type = types.emplace_back(EventType{row.kind, static_cast<std::uint8_t>(row.traits)});
        for (std::size_t at = 0; at < layout.size(); at += 2) {
            type.fields.push_back(field_of(layout[at], static_cast<std::uint8_t>(layout[at + 1] - '0')));
        }
    }
    return types;
}

}  // namespace

std::span<const Protocol> protocols() {
    // Never destroyed, since a viewer is served during exit.
    static const auto* const all =
        new std::vector<Protocol>{{82, "0.14.0", true, true, types_of(1)}, {76, "0.13.1", false, false, types_of(0)}};
    return *all;
}

std::string protocols_text() {
    std::string all;
    for (const Protocol& protocol : protocols()) {
        all += fmt::format("{}{} (Tracy {})", all.empty() ? "" : " and ", protocol.number, protocol.release);
    }
    return all;
}

}  // namespace visor::tracy_wire
