// Tracy's wire protocol: what its messages mean, and how each version lays them out. Tracy calls the
// game the client, and the viewer the server. The game listens.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "worker/blocks/block.hpp"

namespace visor::tracy_wire {

enum class Kind : std::uint8_t {
    // Data that waits for the event behind it.
    text,
    second_text,
    staged_location,
    staged_stack,
    staged_script_stack,
    staged_image,
    staged_pool,
    stack,  // for the next event of the thread, or of the serial sequence
    // Events.
    thread,  // whose events follow
    zone_begin,
    zone_end,
    zone_text,
    zone_name,
    zone_color,
    zone_value,
    message,
    app_info,
    fiber_enter,
    fiber_leave,
    frame_mark,
    frame_begin,
    frame_end,
    vsync,
    image,
    plot_integer,
    plot_float,
    plot_double,
    plot_config,
    cpu_load,
    lock_announce,
    lock_name,
    lock_mark,
    lock_wait,
    lock_obtain,
    lock_release,
    lock_terminate,
    alloc,
    free,
    discard,
    section_enter,
    section_leave,
    section_setup,
    gpu_context,
    gpu_context_name,
    gpu_begin,
    gpu_end,
    gpu_time,
    gpu_calibration,
    gpu_sync,
    parameter,
    sample,
    context_switch,
    wakeup,
    crash_report,
    crash,
    terminate,
    keep_alive,
    // Replies.
    string,
    thread_name,
    plot_name,
    frame_name,
    fiber_name,
    location,
    external_name,
    external_thread_name,
    frame_count,
    stack_frame,
    symbol,
    code,
    acknowledgement,
    no_source,
    no_code,
    other,  // which Visor neither reads nor writes
};

// What tells apart the events of one kind.
enum Trait : std::uint8_t {
    with_stack = 1,
    serial = 2,   // it is in the sequence that is ordered across threads
    staged = 4,   // its location, text or pool came ahead of it, and is no key
    colored = 8,  // of a message
    shared = 16,  // of a lock
    waiting = 32  // of a sample
};

// A layout uses some of the fields. Times are absolute ticks, however they travel.
struct Event {
    Kind kind{};
    std::uint8_t traits = 0;
    std::int64_t time = 0;     // t, s, c, p, q and T in a layout
    std::int64_t gpu = 0;      // g and G
    std::uint64_t thread = 0;  // h
    std::uint64_t key = 0;     // k: what a query can name
    std::uint64_t id = 0;      // i: a lock, section, GPU context, address or index
    std::uint64_t value = 0;   // v; of a float, its bits
    std::uint64_t color = 0;   // o
    std::uint64_t mode = 0;    // m
    std::uint64_t extra = 0;   // x
    std::uint64_t unused = 0;
    std::string_view payload;  // L and B

    bool has(Trait trait) const { return (traits & trait) != 0; }
};

// What a time is a difference from. Both sides begin each session with 0.
enum class Reference : std::uint8_t { none, thread, serial, context_switch, gpu };

struct Field {
    enum class Form : std::uint8_t { plain, delta, packed_delta, payload };

    Form form{};
    Reference reference{};
    std::uint8_t bytes = 0;
    std::uint8_t offset = 0;  // in Event
    std::int64_t bias = 0;    // what is added to a stored number that is not negative

    bool holds(std::int64_t number) const {
        if (bytes == 8) return form != Form::packed_delta || number < 0 || number >= bias;
        return number >= bias && number - bias < std::int64_t{1} << 8 * bytes;
    }
};

struct EventType {
    Kind kind{};
    std::uint8_t traits = 0;
    std::vector<Field> fields;
};

struct Protocol {
    std::uint32_t number = 0;
    std::string_view release;
    bool has_severities = false;
    bool has_triggers = false;     // among its parameters
    std::vector<EventType> types;  // by the byte that an event begins with
};

// Newest first.
std::span<const Protocol> protocols();
// Such as "82 (Tracy 0.14.0) and 76 (Tracy 0.13.1)".
std::string protocols_text();

constexpr std::string_view magic = "TracyPrf";
enum class Answer : std::uint8_t { accepted = 1, other_version, unavailable };

constexpr std::size_t max_plain_block = 262'144;
constexpr std::size_t max_packed_block = 263'188;

#pragma pack(push, 1)
struct Welcome {
    enum Flag : std::uint8_t { on_demand = 1, tolerates_memory_faults = 2, has_code = 4 };

    double tick_ns = 1;
    std::int64_t origin = 0;
    std::int64_t started = 0;
    std::uint64_t resolution = 1;
    std::uint64_t unix_seconds = 0;
    std::uint64_t built_unix_seconds = 0;  // 0 keeps a viewer from asking for source files
    std::uint64_t process_id = 0;
    std::int64_t sample_period_ns = 0;
    std::uint8_t flags = 0;
    std::uint8_t architecture = 0;
    std::array<char, 16> processor{};
    std::array<char, 64> program{};
    std::array<char, 1024> host{};
};

// It follows a welcome that has the flag.
struct OnDemand {
    std::uint64_t frames = 0;  // marked so far
    std::int64_t now = 0;
};

struct Query {
    enum class Type : std::uint8_t {
        terminate,
        string,
        thread_name,
        location,
        plot_name,
        frame_name,
        parameter,
        fiber_name,
        external_name,
        disconnect,
        stack_frame,
        symbol,
        code,
        source,
        upload,
        upload_part,
    };

    Type type{};
    std::uint64_t key = 0;
    std::uint32_t extra = 0;
};
#pragma pack(pop)
static_assert(sizeof(Welcome) == 1170 && sizeof(OnDemand) == 16 && sizeof(Query) == 13);

// What a context switch says of the thread that leaves. Windows has numbers of its own.
namespace scheduling {
constexpr std::uint64_t no_reason = 100;
constexpr std::uint64_t runnable = 103;
constexpr std::uint64_t asleep = 104;
constexpr std::uint64_t ready_on_windows = 1;
}  // namespace scheduling

// By the `mode` of a GPU context, less 1.
constexpr std::array<std::string_view, 10> gpu_apis{"OpenGL", "Vulkan", "OpenCL", "Direct3D 12", "Direct3D 11",
                                                    "Metal",  "Custom", "CUDA",   "Rocprof",     "WebGPU"};

template <typename Plain>
ByteSpan bytes_of(const Plain& plain) {
    return {reinterpret_cast<const std::uint8_t*>(&plain), sizeof plain};
}

}  // namespace visor::tracy_wire
