#include "tests/support/process.hpp"

#include <map>

#include "client/windows.hpp"

namespace visor {
namespace {

std::wstring environment_with(const std::vector<std::string>& variables) {
    std::map<std::wstring, std::wstring> all;
    const auto add = [&](const std::wstring& variable) { all[variable.substr(0, variable.find(L'=', 1))] = variable; };
    wchar_t* const own = GetEnvironmentStringsW();
    for (const wchar_t* entry = own; *entry != L'\0'; entry += wcslen(entry) + 1) {
        if (!std::wstring_view(entry).starts_with(L"VISOR_")) add(entry);
    }
    FreeEnvironmentStringsW(own);
    for (const std::string& variable : variables) {
        add(wide_of(variable));
    }
    std::wstring block;
    for (const auto& [name, variable] : all) {
        block += variable + L'\0';
    }
    return block;
}

OwnedHandle log_file(const std::filesystem::path& path) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    return owned_handle(CreateFileW(path.c_str(), FILE_APPEND_DATA,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited, CREATE_NEW, 0,
                                    nullptr));
}

}  // namespace

// Each argument goes between quotes as it is.
Process::Process(const std::vector<std::string>& command, const std::vector<std::string>& variables) {
    std::wstring line;
    for (const std::string& argument : command) {
        line += L'"' + wide_of(argument) + L"\" ";
    }
    std::wstring environment = environment_with(variables);
    const OwnedHandle out = log_file(folder_ / "out");
    const OwnedHandle err = log_file(folder_ / "err");
    STARTUPINFOW startup{
        .cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = out.get(), .hStdError = err.get()};
    PROCESS_INFORMATION process{};
    started_ = std::chrono::steady_clock::now();
    if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_UNICODE_ENVIRONMENT, environment.data(),
                        nullptr, &startup, &process)) {
        throw_last_error(command[0]);
    }
    CloseHandle(process.hThread);
    handle_ = process.hProcess;
    id_ = static_cast<int>(process.dwProcessId);
}

Process::~Process() {
    TerminateProcess(handle_, 1);
    WaitForSingleObject(handle_, INFINITE);
    CloseHandle(handle_);
}

bool Process::running() const {
    return WaitForSingleObject(handle_, 0) == WAIT_TIMEOUT;
}

Outcome Process::wait() {
    WaitForSingleObject(handle_, INFINITE);
    DWORD status = 0;
    GetExitCodeProcess(handle_, &status);
    const std::chrono::duration<double, std::nano> wall = std::chrono::steady_clock::now() - started_;
    return {static_cast<int>(status), out(), err(), 0, wall.count()};
}

void set_variable(const std::string& name, const std::string& value) {
    SetEnvironmentVariableW(wide_of(name).c_str(), wide_of(value).c_str());
}

}  // namespace visor
