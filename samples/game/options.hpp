// The command line.
#pragma once

#include <cstdint>
#include <optional>

namespace sample {

struct Options {
    std::optional<std::uint64_t> frames;  // quit after this many
    int width = 1280;
    int height = 720;
    bool vsync = true;
    bool paused = false;
};

// Ends the program after printing the help (status 0) or what is wrong (status 2).
Options parse_options(int argc, char** argv);

}  // namespace sample
