#include "worker/host/data_folder.hpp"

#include "client/path.hpp"
#include "client/platform.hpp"

namespace visor {

std::filesystem::path user_data_folder() {
    return path_from(environment_variable("LOCALAPPDATA"));
}

std::filesystem::path user_home_folder() {
    return path_from(environment_variable("USERPROFILE"));
}

}  // namespace visor
