// A private Wayland compositor.
#pragma once

#include <optional>

#include "tests/support/process.hpp"

namespace visor {

class Sway {
public:
    // `output` is a line of its configuration, and `backend` has WLR_BACKENDS and what that needs.
    Sway(const std::string& output, std::vector<std::string> backend);

    const Process& process() const { return *server_; }
    // For a Process, in place of any X display.
    std::vector<std::string> variables() const;

private:
    ScratchFolder home_;
    std::optional<Process> server_;
};

}  // namespace visor
