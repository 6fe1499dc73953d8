// The commands that write a file: capture, trim, symbolize, import and export.
#pragma once

namespace CLI {
class App;
}

namespace visor {

void add_file_commands(CLI::App& app);

}  // namespace visor
