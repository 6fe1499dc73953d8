// `visor stats`, `visor hitches`, `visor messages` and `visor compare`: each prints a report on captures.
#pragma once

namespace CLI {
class App;
}

namespace visor {

// The commands throw std::runtime_error for a file that they cannot read, or a section that it lacks.
// `visor compare` sets `status`, which must outlive `app`.
void add_report_commands(CLI::App& app, int& status);

}  // namespace visor
