#include <cstdlib>
#include <stdexcept>

#include "client/log.hpp"
#include "client/platform.hpp"
#include "client/windows.hpp"
#include "profiler/run/launch.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;

// So that the game's C runtime splits the command line into the same arguments. It takes backslashes
// literally, except before a quote.
std::string as_argument(const std::string& text) {
    if (!text.empty() && text.find_first_of(" \t\n\v\"") == std::string::npos) return text;
    std::string result = "\"";
    std::size_t backslashes = 0;
    for (const char character : text) {
        if (character == '"') result.append(backslashes + 1, '\\');
        backslashes = character == '\\' ? backslashes + 1 : 0;
        result += character;
    }
    return result.append(backslashes, '\\') + '"';
}

bool is_elevated() {
    TOKEN_ELEVATION elevation{};
    DWORD size = 0;
    HANDLE token = nullptr;
    OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token);
    const OwnedHandle owner(token);
    return GetTokenInformation(token, TokenElevation, &elevation, sizeof elevation, &size) && elevation.TokenIsElevated;
}

// The loader passes over the variable that adds to its search if the one that replaces it is set.
void add_layer(Variables& variables, const fs::path& data_folder) {
    const std::string folder = (data_folder / "vulkan" / "implicit_layer.d").string();
    if (folder.find(';') != std::string::npos) {
        throw std::runtime_error("the Vulkan loader cannot search " + folder + ", whose path has a semicolon");
    }
    if (is_elevated()) {
        log_line("for an administrator, the Vulkan loader finds a layer only in the registry: see docs/windows.md");
    }
    const char* name = "VK_IMPLICIT_LAYER_PATH";
    if (environment_variable(name).empty()) name = "VK_ADD_IMPLICIT_LAYER_PATH";
    const std::string given = environment_variable(name);
    variables[name] = given.empty() ? folder : folder + ';' + given;
}

}  // namespace

fs::path path_of_this_program() {
    return path_of_module(nullptr);
}

void check_writable(const fs::path& path) {
    const std::string problem = "cannot write " + path.string();
    if (fs::is_directory(path)) throw std::system_error(make_error_code(std::errc::is_a_directory), problem);
    const bool is_there = fs::exists(path);
    const OwnedHandle file = owned_handle(CreateFileW(
        path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
        is_there ? OPEN_EXISTING : CREATE_NEW, is_there ? FILE_ATTRIBUTE_NORMAL : FILE_FLAG_DELETE_ON_CLOSE, nullptr));
    if (!file) throw_last_error(problem);
}

Variables zink_variables() {
    throw std::runtime_error("--gl needs Linux, where Mesa's zink can stand in for the OpenGL driver");
}

void launch_with_layer(std::vector<std::string> command, Variables variables, const fs::path& data_folder) {
    add_layer(variables, data_folder);
    for (const auto& [name, value] : variables) {
        SetEnvironmentVariableW(wide_of(name).c_str(), wide_of(value).c_str());
    }
    std::wstring line;
    for (const std::string& argument : command) {
        line += (line.empty() ? L"" : L" ") + wide_of(as_argument(argument));
    }
    // Ctrl+C is for the game, which shares the console.
    SetConsoleCtrlHandler([](DWORD /*event*/) -> BOOL { return TRUE; }, TRUE);
    STARTUPINFOW startup{};
    GetStartupInfoW(&startup);
    PROCESS_INFORMATION game{};
    if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &game)) {
        throw_last_error("cannot start \"" + command[0] + "\"");
    }
    WaitForSingleObject(game.hProcess, INFINITE);
    DWORD status = 1;
    GetExitCodeProcess(game.hProcess, &status);
    std::exit(static_cast<int>(status));
}

}  // namespace visor
