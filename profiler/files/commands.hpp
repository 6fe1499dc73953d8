// The commands that make a .visor file: `visor capture` and `visor trim`.
#pragma once

namespace CLI {
class App;
}

namespace visor {

void add_file_commands(CLI::App& app);

}  // namespace visor
