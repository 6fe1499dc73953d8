// What a game can mark beyond zones and frames, as plain values. What is still open has the end of
// what is known as its end.
#pragma once

#include "worker/model/basics.hpp"

namespace visor {

// One wait for a lock, and the hold that followed. Of recursive holds, only the outermost is one.
struct LockUse {
    Time start = 0;
    Time acquired = 0;  // `start` if there was no wait; `end` if it was not obtained
    Time end = 0;
    std::uint64_t lock = 0;  // its address
    SiteId site{};           // its name
    TrackId track{};
    SiteId zone{};          // the innermost that was open; none outside any zone
    TrackId blocker{};      // who held the lock for the longest part of the wait, if that is known
    SiteId blocker_zone{};  // where they took it
    bool shared = false;
    bool obtained = false;
    bool contended = false;  // it waited, or made another wait
    ZoneState state = ZoneState::whole;
};

struct Allocation {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    Time allocated = 0;
    TrackId track{};  // these three say where it was allocated
    SiteId zone{};
    StackId stack{};

    bool operator==(const Allocation&) const = default;
};

struct MemoryEvent {
    enum class Kind : std::uint8_t {
        allocated,
        freed,
        checkpoint,  // `allocation.size` events of the kind `live` follow, which are all that the pool holds
        live,
    };

    Time time = 0;
    Kind kind{};
    Allocation allocation;
};

struct Span {
    Time start = 0;
    Time end = 0;
    std::uint64_t id = 0;
    SiteId site{};
    TrackId began_on{};
    TrackId ended_on{};
    ZoneState state = ZoneState::whole;
    std::string text;
};

// A job, from its submission at `start` to its end.
struct Flow {
    Time start = 0;
    Time began = 0;  // `end` if it has not
    Time end = 0;
    std::uint64_t id = 0;
    std::uint64_t group = 0;
    SiteId site{};
    TrackId submitted_on{};
    TrackId ran_on{};  // none if it has not begun
    ZoneState state = ZoneState::whole;
};

// A track said which job or group it waits for.
struct Await {
    Time time = 0;
    TrackId track{};
    std::uint64_t id = 0;
    bool is_group = false;
};

struct FiberRun {
    Time start = 0;
    Time end = 0;
    TrackId fiber{};
    TrackId thread{};
    ZoneState state = ZoneState::whole;
};

struct Section {
    Time start = 0;
    Time end = 0;
    std::uint64_t id = 0;
    ZoneState state = ZoneState::whole;
    std::string category;
    std::string label;
};

struct Pause {
    Time start = 0;
    Time end = 0;
    ZoneState state = ZoneState::whole;
};

struct Bookmark {
    Time time = 0;
    std::string text;
    bool asks_for_hitch = false;  // set by visor_hitch()
};

// The sum of one site's calls in a main frame. When they ran is not known.
struct FrameTotal {
    static constexpr Time longest = Time{3600} * 1'000'000'000;

    Time time = 0;  // within its frame
    SiteId site{};
    std::uint32_t calls = 0;
    Time self = 0;
    Time total = 0;
};

struct FrameImage {
    static constexpr std::uint32_t max_side = 320;

    Time time = 0;  // within its frame
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::string bc1;  // see worker/blocks/image_codec.hpp
};

}  // namespace visor
