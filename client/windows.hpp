// <windows.h>, and what all the Windows sources need with it.
#pragma once

#include <windows.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

// These macros are ordinary words.
#undef near
#undef far
#undef NEAR
#undef FAR
#define NEAR
#define FAR

namespace visor {

// What is not valid becomes U+FFFD.
std::wstring wide_of(std::string_view utf8);
std::string narrow_of(std::wstring_view wide);

// In the C library's words where it has any, so that a message is the same on every system and in every language.
std::error_code last_error();
[[noreturn]] void throw_last_error(const std::string& what);

struct CloseOwnedHandle {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, CloseOwnedHandle>;

// Null if `handle` is either of the system's two values for none.
inline OwnedHandle owned_handle(HANDLE handle) {
    return OwnedHandle(handle != INVALID_HANDLE_VALUE ? handle : nullptr);
}

// The executable or DLL that holds `address`, or null.
HMODULE module_holding(const void* address);
// Null stands for the executable.
std::filesystem::path path_of_module(HMODULE module);

// Empty if nobody has named it.
std::string thread_description(HANDLE thread);

// Null if the module is null or lacks it.
template <typename Pointer>
Pointer function_in(HMODULE module, const char* name) {
    if (module == nullptr) return nullptr;
    return reinterpret_cast<Pointer>(reinterpret_cast<void*>(GetProcAddress(module, name)));
}

inline std::uint64_t hundreds_of_ns(FILETIME time) {
    return std::uint64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime;
}

}  // namespace visor
