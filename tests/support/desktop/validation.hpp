// Runs a program on software Vulkan under the Khronos validation layer, and reads the verdict.
#pragma once

#include <string>
#include <vector>

namespace visor {

// "NAME=value" variables that leave the loader no driver but lavapipe.
std::vector<std::string> lavapipe_variables();

// Variables that turn the validation layer on, with synchronisation validation, on any driver.
std::vector<std::string> validation_variables();

// The layer's errors and warnings in all that a program wrote (its stdout and stderr, joined).
// If the layer never announced itself, that is a finding too.
std::vector<std::string> validation_findings(const std::string& output);

}  // namespace visor
