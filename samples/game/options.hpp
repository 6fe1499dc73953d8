// The command line.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "samples/game/hitches.hpp"

namespace sample {

struct Options {
    std::optional<std::uint64_t> frames;  // quit after this many
    int width = 1280;
    int height = 720;
    bool vsync = true;
    bool paused = false;
    std::vector<Hitch> hitches;       // to cause, in this order
    std::uint64_t hitch_every = 100;  // frames
    int hitch_length_ms = 150;

    std::optional<Hitch> hitch_in(std::uint64_t frame) const {
        const std::uint64_t count = frame / hitch_every;
        if (frame % hitch_every != 0 || count == 0 || count > hitches.size()) return std::nullopt;
        return hitches[count - 1];
    }
};

// Ends the program after printing the help (status 0) or what is wrong (status 2).
Options parse_options(int argc, char** argv);

}  // namespace sample
