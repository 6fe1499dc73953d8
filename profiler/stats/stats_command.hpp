// `visor stats`: prints a capture's statistics.
#pragma once

namespace CLI {
class App;
}

namespace visor {

// The command throws std::runtime_error for a file that it cannot read.
void add_stats_command(CLI::App& app);

}  // namespace visor
