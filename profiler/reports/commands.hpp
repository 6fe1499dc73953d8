// `visor stats`, `visor hitches` and `visor messages`: each prints a report on a capture.
#pragma once

namespace CLI {
class App;
}

namespace visor {

// The commands throw std::runtime_error for a file that they cannot read, or a section that it lacks.
void add_report_commands(CLI::App& app);

}  // namespace visor
