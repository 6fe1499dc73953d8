// What is compared: the runs of each side, and the things in them that take time.
#pragma once

#include "worker/history/snapshot.hpp"

namespace visor::compare {

struct Run {
    SnapshotPtr snapshot;
    std::vector<TimeRange> ranges;  // in any order; the frames that lie wholly within them count
    std::string name;               // for messages; printable
    std::string fault;              // if not empty, why the caller knows that it must not be trusted
    // For a gate: a truncation, a crash or a dropped event counts even where it cannot have changed a figure.
    bool must_be_whole = false;

    bool operator==(const Run&) const = default;
};

// Each side has at least one run.
struct Sides {
    std::vector<Run> a;
    std::vector<Run> b;

    bool operator==(const Sides&) const = default;
};

struct Subject {
    enum class Kind : std::uint8_t { frames, zone, gpu_zone };

    Kind kind{};
    std::string name;  // of frames: empty for those that the others are counted by, or else a named set's

    auto operator<=>(const Subject&) const = default;
};

}  // namespace visor::compare
