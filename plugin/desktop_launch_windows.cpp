#include "plugin/desktop_launch.hpp"

#include "client/windows.hpp"

namespace visor {
namespace {

std::wstring desktop_program() {
    const auto beside =
        path_of_module(module_holding(reinterpret_cast<void*>(&desktop_program))).replace_filename("visor.exe");
    std::error_code ignored;
    return exists(beside, ignored) ? beside.native() : L"visor.exe";
}

// Without what would have the viewer recorded in turn.
std::wstring desktop_environment(const std::string& token) {
    std::wstring block;
    const auto add = [&](std::wstring_view variable) { block.append(variable).push_back(L'\0'); };
    wchar_t* const own = GetEnvironmentStringsW();
    for (const wchar_t* entry = own; entry != nullptr && *entry != L'\0'; entry += wcslen(entry) + 1) {
        if (_wcsnicmp(entry, L"VISOR_", 6) != 0) add(entry);
    }
    FreeEnvironmentStringsW(own);
    add(L"VISOR_DISABLE_LAYER=1");
    add(L"VISOR_TOKEN=" + wide_of(token));
    return block;
}

}  // namespace

void launch_desktop_profiler(const Address& address, const std::string& token) {
    const std::wstring program = desktop_program();
    std::wstring command = L'"' + program + L"\" open " + wide_of(address.text());
    std::wstring environment = desktop_environment(token);
    STARTUPINFOW startup{.cb = sizeof(STARTUPINFOW)};
    PROCESS_INFORMATION viewer{};
    // With no console, so that Ctrl+C in the game's spares it.
    if (!CreateProcessW(nullptr, command.data(), nullptr, nullptr, FALSE, DETACHED_PROCESS | CREATE_UNICODE_ENVIRONMENT,
                        environment.data(), nullptr, &startup, &viewer)) {
        throw_last_error("cannot start " + narrow_of(program));
    }
    CloseHandle(viewer.hThread);
    CloseHandle(viewer.hProcess);
}

}  // namespace visor
