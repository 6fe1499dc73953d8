// `visor open`, which is also what `visor` does with no subcommand.
#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace visor {

void add_open_command(CLI::App& app);

// The arguments, last first as CLI11 takes them, with "open" put in unless they begin with another subcommand.
// Throws CLI::ParseError for a word that looks more like a mistyped subcommand than like a file.
std::vector<std::string> with_implied_open(const CLI::App& app, int argc, char** argv);

}  // namespace visor
