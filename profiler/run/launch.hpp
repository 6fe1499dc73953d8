// The part of `visor run` that depends on the platform.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace visor {

using Variables = std::map<std::string, std::string>;

// Throws, with the cause, unless a file can be written at `path`. Makes nothing.
void check_writable(const std::filesystem::path& path);

// Runs the game with the layer and with `variables` added to the environment, and ends with its exit status.
// Throws, with the cause, if the game cannot be started. `data_folder` is Visor's own.
[[noreturn]] void launch_with_layer(std::vector<std::string> command, Variables variables,
                                    const std::filesystem::path& data_folder);

std::filesystem::path path_of_this_program();

// Those that make an OpenGL game run on Vulkan.
Variables zink_variables();

}  // namespace visor
