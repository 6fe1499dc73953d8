#include "plugin/desktop_launch.hpp"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <thread>
#include <vector>

#include "client/instrumentation.hpp"

namespace visor {
namespace {

std::string desktop_program() {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&desktop_program), &library);
    std::error_code error;
    const std::filesystem::path own_tree =
        std::filesystem::canonical(library.dli_fname, error).parent_path() / VISOR_PROGRAM_FROM_LIBRARY;
    return !error && access(own_tree.c_str(), X_OK) == 0 ? own_tree.string() : "visor";
}

// Without what would have the viewer recorded in turn, or load the game's own libraries into it.
std::vector<std::string> desktop_environment(const std::string& token) {
    std::vector<std::string> variables{"VISOR_DISABLE_LAYER=1", "VISOR_TOKEN=" + token};
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view variable = *entry;
        if (!variable.starts_with("VISOR_") && !variable.starts_with("LD_PRELOAD=")) variables.emplace_back(variable);
    }
    return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

}  // namespace

void launch_desktop_profiler(const Address& address, const std::string& token) {
    std::vector<std::string> command{desktop_program(), "open", address.text()};
    std::vector<std::string> variables = desktop_environment(token);
    const std::vector<char*> arguments = pointers_to(command);
    const std::vector<char*> environment = pointers_to(variables);

    // In a session of its own, so that Ctrl+C in the game's terminal spares it.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    pid_t viewer = 0;
    const int error = posix_spawnp(&viewer, arguments[0], &actions, &attributes, arguments.data(), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
    // The library is never unloaded, so this may outlast the recording.
    std::thread([viewer] {
        become_own_thread("visor viewer");
        waitpid(viewer, nullptr, 0);
    }).detach();
}

}  // namespace visor
