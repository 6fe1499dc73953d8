// What holds for a recording as a whole, as plain values. Each kind comes as a list that replaces the last.
#pragma once

#include "client/declarations.hpp"
#include "worker/model/basics.hpp"

namespace visor {

// Something about the machine or the program, such as the processor's name.
struct HostFact {
    static constexpr std::string_view timer_resolution = "timer resolution";  // "9 ns"

    std::string name;
    std::string value;
};

struct Pool {
    SiteId site{};
    std::uint64_t bytes = 0;  // live, at the end of what is known
    std::uint64_t allocations = 0;
    std::uint64_t peak_bytes = 0;  // over the whole recording
    // Events were dropped or did not fit in the budget, so the figures may be too high or too low.
    bool in_doubt = false;

    bool operator==(const Pool&) const = default;
};

// What a user wrote about a moment or a stretch of the timeline. The UI calls it an annotation.
struct Note {
    static constexpr std::size_t max_count = 1000;
    static constexpr std::size_t max_text_bytes = 1023;

    Time start = 0;
    Time end = 0;
    std::string text;

    bool operator==(const Note&) const = default;
};

// Why a capture was saved with the game in trouble.
struct Incident {
    enum class Kind : std::uint8_t { crash, stall };

    Kind kind{};
    Time start = 0;   // of a stall: when the last frame ended
    Time end = 0;     // when the signal came, or the stall was noticed
    TrackId track{};  // that crashed, if it was being recorded; or that ended the last frame
    std::uint32_t signal = 0;
    std::string signal_name;
    std::uint64_t address = 0;  // that could not be accessed, or executed
    StackId stack{};
};

}  // namespace visor
