#include "worker/host/data_folder.hpp"

#include <cstdlib>

#include "client/text.hpp"

namespace visor {

std::filesystem::path user_data_folder() {
    std::filesystem::path chosen = text_of(std::getenv("XDG_DATA_HOME"));
    if (chosen.is_absolute()) return chosen;
    const std::filesystem::path home = text_of(std::getenv("HOME"));
    return home.empty() ? home : home / ".local/share";
}

}  // namespace visor
