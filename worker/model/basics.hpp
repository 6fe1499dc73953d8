// Times, tables, zones and frames: what every recording consists of, as plain values.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <visor/visor.h>

#include "client/gpu_events.hpp"
#include "client/units.hpp"

namespace visor {

// Nanoseconds since the recording began, or a length of time in nanoseconds.
using Time = std::int64_t;

constexpr Time millisecond = 1'000'000;
constexpr Time one_second = 1'000'000'000;

// Times stay within this, 73 years, so that sums and differences of two cannot overflow.
constexpr Time max_time = Time{1} << 61;

// Includes both ends.
struct TimeRange {
    Time start = 0;
    Time end = 0;

    Time length() const { return end - start; }
    bool contains(Time time) const { return start <= time && time <= end; }
    bool contains(TimeRange other) const { return start <= other.start && other.end <= end; }
    bool overlaps(TimeRange other) const { return start <= other.end && other.start <= end; }
    // Its length is negative if the two do not overlap.
    TimeRange within(TimeRange other) const { return {std::max(start, other.start), std::min(end, other.end)}; }
    bool operator==(const TimeRange&) const = default;
};

struct RecordingInfo {
    std::string program;
    std::uint64_t process_id = 0;
    std::int64_t started_unix_ns = 0;
    Time frame_budget = 16'666'667;
};

// Of the plot that a site names. A memory pool's usage is the plot of its site.
enum class Unit : std::uint8_t { none, bytes, percent };

// All text is the game's own bytes, which need not be UTF-8. See printable().
struct Site {
    std::string name;
    std::string function;
    std::string file;
    std::uint32_t line = 0;
    std::uint32_t color = 0;  // 0xRRGGBB, or 0 if the game chose none
    bool waiting = false;
    Unit unit = Unit::none;
    bool compiles = false;  // its zones are the driver compiling shaders

    const std::string& title() const { return name.empty() ? function : name; }
};

struct Track {
    TrackId id{};
    std::string name;
    std::uint64_t os_id = 0;
    bool is_fiber = false;
    bool ended = false;
};

struct GpuContext {
    GpuContextInfo info;
    Time first_seen = 0;           // the start of its first zone
    std::uint64_t zone_count = 0;  // over the whole recording, evicted zones too
    std::vector<TrackId> submitters;
};

// See worker/model/code.hpp.
enum class StackId : std::uint32_t { none };

// What the game said about one zone.
struct Annotation {
    std::string name;
    std::string text;
    std::optional<std::int64_t> value;
    std::uint32_t color = 0;
    StackId stack{};

    bool operator==(const Annotation&) const = default;
};

// Also of a lock's use, a span, a flow or a section.
enum class ZoneState : std::uint8_t {
    whole,
    open,  // still running: its end is the end of what is known
    cut,   // its beginning or its end was lost, so it is in no statistic
};

struct Zone {
    SiteId site{};
    Time start = 0;
    Time end = 0;
    Time self = 0;
    std::uint32_t depth = 0;
    ZoneState state = ZoneState::whole;
    Annotation annotation;

    bool operator==(const Zone&) const = default;
};

struct GpuZone {
    SiteId site{};
    Time start = 0;
    Time end = 0;
    Time self = 0;
    std::uint32_t depth = 0;
    TrackId recorded_on{};
    Time recorded_at = 0;
    TrackId submitted_on{};
    Time submitted_at = 0;
    GpuWork work;
};

struct GpuSemaphore {
    Time time = 0;  // the start of the batch that waits, or the end of the one that signals
    SemaphoreUse use;
};

struct Frame {
    std::uint64_t number = 0;  // counts from 1 in its set
    Time start = 0;
    Time end = 0;
    Time waited = 0;  // self time of the waiting zones on `track`
    TrackId track{};  // where it was ended

    Time length() const { return end - start; }
};

struct PlotPoint {
    Time time = 0;
    double value = 0;  // may be NaN or infinite
};

struct Message {
    Time time = 0;
    TrackId track{};
    VisorSeverity severity = VISOR_SEVERITY_INFO;
    std::string text;
    StackId stack{};
};

// Where events were lost: on a track, on a GPU context, or, if both are none, anywhere.
struct Gap {
    Time start = 0;
    Time end = 0;
    TrackId track{};
    GpuContextId context{};
    std::uint64_t events = 0;
    bool paused = false;  // recording was paused, and no events are counted
};

}  // namespace visor
