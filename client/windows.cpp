#include "client/windows.hpp"

namespace visor {

std::wstring wide_of(std::string_view utf8) {
    std::wstring wide(utf8.size(), L'\0');
    const int size = static_cast<int>(utf8.size());
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, wide.data(), size));
    return wide;
}

std::string narrow_of(std::wstring_view wide) {
    std::string utf8(3 * wide.size(), '\0');
    const int size = static_cast<int>(wide.size());
    utf8.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, utf8.data(), 3 * size, nullptr, nullptr));
    return utf8;
}

std::error_code last_error() {
    const auto condition = std::system_category().default_error_condition(static_cast<int>(GetLastError()));
    return {condition.value(), condition.category()};
}

void throw_last_error(const std::string& what) {
    throw std::system_error(last_error(), what);
}

HMODULE module_holding(const void* address) {
    MEMORY_BASIC_INFORMATION region{};
    VirtualQuery(address, &region, sizeof region);
    return region.State == MEM_COMMIT && region.Type == MEM_IMAGE ? static_cast<HMODULE>(region.AllocationBase)
                                                                  : nullptr;
}

std::string thread_description(HANDLE thread) {
    const auto describe =
        function_in<HRESULT(WINAPI*)(HANDLE, wchar_t**)>(GetModuleHandleW(L"kernelbase.dll"), "GetThreadDescription");
    wchar_t* described = nullptr;
    if (describe == nullptr || FAILED(describe(thread, &described))) return "";
    std::string name = narrow_of(described);
    LocalFree(described);
    return name;
}

std::filesystem::path path_of_module(HMODULE module) {
    std::wstring path(32'768, L'\0');
    return path.substr(0, GetModuleFileNameW(module, path.data(), static_cast<DWORD>(path.size())));
}

}  // namespace visor
