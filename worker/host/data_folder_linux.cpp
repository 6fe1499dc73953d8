#include "worker/host/data_folder.hpp"

#include "client/platform.hpp"

namespace visor {

std::filesystem::path user_data_folder() {
    std::filesystem::path chosen = environment_variable("XDG_DATA_HOME");
    if (chosen.is_absolute()) return chosen;
    const std::filesystem::path home = user_home_folder();
    return home.empty() ? home : home / ".local/share";
}

std::filesystem::path user_home_folder() {
    return environment_variable("HOME");
}

}  // namespace visor
