// Where the OS wants a user's own files of a program.
#pragma once

#include <filesystem>

namespace visor {

// Empty if the user has no home.
std::filesystem::path user_data_folder();
// What "~" stands for. Empty likewise.
std::filesystem::path user_home_folder();

}  // namespace visor
