#include "plugin/code_identity.hpp"

#include <array>
#include <functional>

#include "client/windows.hpp"

namespace visor {

// A module's headers have its sections' sizes and the time of its link. They are copied by the system, since
// the module may be unloaded meanwhile.
CodeIdentity identify(const void* function) {
    const HMODULE module = module_holding(function);
    std::array<char, 1024> headers{};
    if (module == nullptr || !ReadProcessMemory(GetCurrentProcess(), module, headers.data(), headers.size(), nullptr)) {
        return {};
    }
    return {reinterpret_cast<std::size_t>(module), std::hash<std::string_view>()({headers.data(), headers.size()})};
}

}  // namespace visor
