// A recording as rows of one shape, which is what the exports write. docs/import-export.md explains each kind.
#pragma once

#include <array>
#include <functional>

#include "worker/history/snapshot.hpp"

namespace visor {

struct EventRow {
    enum class Kind : std::uint8_t {
        zone,
        gpu_zone,
        frame,
        span,
        job,
        lock_wait,
        section,
        plot,
        message,
        bookmark,
        gap
    };

    Kind kind{};
    Time start = 0;
    Time end = 0;
    std::uint32_t stream = 0;    // its track, or a GPU zone's context
    std::optional<SiteId> site;  // of the kinds that have one
    std::string_view name;       // where that is not its site's
    std::string_view text;
    ZoneState state = ZoneState::whole;
    std::optional<Time> self;
    std::optional<std::uint32_t> depth;
    std::optional<std::int64_t> number;
    std::optional<double> value;
    TrackId other_track{};  // where a job was submitted, or a span ended
};

// In the order of their enums.
constexpr std::array<std::string_view, 11> event_kind_names{
    "zone", "gpu_zone", "frame", "span", "job", "lock_wait", "section", "plot", "message", "bookmark", "gap"};
constexpr std::array<std::string_view, 3> state_names{"whole", "open", "cut"};

// Those that overlap `range`, uncut, one kind after another. A row is valid during its call.
void visit_events(const Snapshot& snapshot, TimeRange range, const std::function<void(const EventRow&)>& visit);

// These are the game's own bytes.
std::string_view name_of(const Snapshot& snapshot, const EventRow& row);
// Of its track or GPU context. Empty if it has none.
std::string place_of(const Snapshot& snapshot, const EventRow& row);

}  // namespace visor
