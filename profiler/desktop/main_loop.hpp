// The desktop profiler, from its window's opening to its closing.
#pragma once

#include <string>

namespace visor {

struct DesktopOptions {
    std::string source;  // a file or an address; none for the start page
    std::string token;
    int history_mb = 2048;
    int zstd_level = 0;
};

// Throws std::runtime_error if there is no display or no Vulkan. Other problems are shown in the window.
void run_desktop(const DesktopOptions& options);

}  // namespace visor
