// Where the OS wants a user's own files of a program.
#pragma once

#include <filesystem>

namespace visor {

// Empty if the user has no home.
std::filesystem::path user_data_folder();
// What "~" stands for. Empty likewise.
std::filesystem::path user_home_folder();

// Where captures are saved unless a setting says otherwise. Empty likewise.
inline std::filesystem::path usual_capture_folder() {
    const std::filesystem::path data = user_data_folder();
    return data.empty() ? data : data / "visor" / "captures";
}

}  // namespace visor
