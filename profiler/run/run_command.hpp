// `visor run`: starts a game with Visor's Vulkan layer.
#pragma once

namespace CLI {
class App;
}

namespace visor {

// The game takes this process's place, so the command returns only if the game could not be started.
// It has then given the cause on stderr and set `exit_status`. Wrong usage is a CLI::ParseError.
void add_run_command(CLI::App& app, int& exit_status);

}  // namespace visor
