// A slow frame and why it was slow. It is stored, since the frames that it was compared with are evicted.
#pragma once

#include "worker/model/basics.hpp"

namespace visor {

// One row of the comparison: time that the frame spent on one thing, against a typical frame.
struct Cause {
    enum class Kind : std::uint8_t {
        zone,       // self time of `site`, which is a waiting zone only if its wait could not be followed
        unmarked,   // outside any zone
        lock_wait,  // for the lock `site`, while no known track held it, or too briefly to follow
        queued,     // the job `site` had been submitted, and had not begun
        gpu_zone,   // self time of `site`, of the work that the frame submitted
        unknown,    // the events were lost or evicted
        other,      // the sum of the rows that are left out
    };
    // How the frame came to wait for it. For a chain of waits, the last link.
    // `meanwhile` is a guess: it ran on another track while the frame's own thread was outside any zone.
    enum class Route : std::uint8_t { direct, lock, job, meanwhile };

    Kind kind{};
    SiteId site{};
    Route route{};
    SiteId route_site{};  // the lock's or the job's
    TrackId track{};      // where most of it ran, or none
    std::string place;    // that track's name, or the GPU context's
    Time time = 0;
    Time typical = 0;
    std::uint64_t allocations = 0;  // made in the zone, on that track
    std::uint64_t typical_allocations = 0;

    // From samples or totals. They are not stored, since symbols may come later.
    std::string functions;  // the hottest
    Time preempted = 0;     // if that is much of the excess

    Time excess() const { return time - typical; }
};

// The worst of a run of slow frames. `start` and `end` are that frame's.
struct Hitch {
    static constexpr std::size_t max_causes = 24;

    Time start = 0;
    Time end = 0;
    SiteId set{};
    std::uint64_t frame_number = 0;
    std::uint64_t slow_frames = 1;
    bool on_gpu = false;     // `length`, `typical` and the first cause are the GPU's
    bool requested = false;  // by visor_hitch()
    Time length = 0;
    Time typical = 0;  // the recent median; 0 if there was none
    // Greatest excess first, those of the processor at fault before the other's. Empty if there were too many
    // hitches to explain each.
    std::vector<Cause> causes;
};

}  // namespace visor
