#include <unistd.h>

#include <cstdlib>
#include <stdexcept>
#include <system_error>

#include "profiler/run/launch.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;

// As an implicit layer in a data folder, Visor needs none of the VK_ variables, so the user's own keep
// their meaning. It also lies above every explicit layer, validation among them.
std::string data_folders_with(const fs::path& folder) {
    if (folder.string().find(':') != std::string::npos) {
        throw std::runtime_error("the Vulkan loader cannot search " + folder.string() + ", whose path has a colon");
    }
    const char* given = std::getenv("XDG_DATA_DIRS");
    const bool is_set = given != nullptr && *given != '\0';
    return folder.string() + ":" + (is_set ? given : "/usr/local/share:/usr/share");
}

}  // namespace

fs::path path_of_this_program() {
    return fs::read_symlink("/proc/self/exe");
}

void check_writable(const fs::path& path) {
    int error = 0;
    if (fs::is_directory(path)) {
        error = EISDIR;
    } else if (access((fs::exists(path) ? path : path.parent_path() / ".").c_str(), W_OK) != 0) {
        error = errno;
    }
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

// The last two choose Mesa where NVIDIA's OpenGL is the default. Zink then runs on NVIDIA's Vulkan.
Variables zink_variables() {
    Variables variables{
        {"MESA_LOADER_DRIVER_OVERRIDE", "zink"}, {"GALLIUM_DRIVER", "zink"}, {"__GLX_VENDOR_LIBRARY_NAME", "mesa"}};
    constexpr const char* mesa_egl = "/usr/share/glvnd/egl_vendor.d/50_mesa.json";
    if (fs::exists(mesa_egl)) variables["__EGL_VENDOR_LIBRARY_FILENAMES"] = mesa_egl;
    return variables;
}

void launch_with_layer(std::vector<std::string> command, Variables variables, const fs::path& data_folder) {
    variables["XDG_DATA_DIRS"] = data_folders_with(data_folder);
    for (const auto& [name, value] : variables) {
        setenv(name.c_str(), value.c_str(), 1);
    }
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& argument : command) {
        arguments.push_back(argument.data());
    }
    arguments.push_back(nullptr);
    // With no process in between, signals, debuggers and launchers deal with the game itself.
    execvp(arguments[0], arguments.data());
    const int error = errno;
    throw std::system_error(error, std::generic_category(), "cannot start \"" + command[0] + "\"");
}

}  // namespace visor
