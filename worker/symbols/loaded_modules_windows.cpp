#include "worker/symbols/loaded_modules.hpp"

#include "client/path.hpp"
#include "worker/symbols/portable_executable.hpp"

#include <psapi.h>

namespace visor {
namespace {

std::vector<HMODULE> module_handles() {
    std::vector<HMODULE> handles(Module::max_count);
    DWORD bytes = 0;
    K32EnumProcessModules(GetCurrentProcess(), handles.data(), Module::max_count * sizeof(void*), &bytes);
    handles.resize(std::min<std::size_t>(bytes / sizeof(void*), handles.size()));
    return handles;
}

}  // namespace

std::uint64_t module_version() {
    std::uint64_t version = 0;
    for (const HMODULE handle : module_handles()) {
        version = version * 31 + reinterpret_cast<std::uintptr_t>(handle);
    }
    return version;
}

std::vector<LoadedModule> loaded_modules() {
    std::vector<LoadedModule> all;
    for (const HMODULE handle : module_handles()) {
        const MappedImage image(handle);
        const auto base = reinterpret_cast<std::uintptr_t>(handle);
        all.push_back({{.path = utf8_of(path_of_module(handle)), .bias = base}, base, base + image.size()});
        image.identify(all.back().module);
    }
    return all;
}

}  // namespace visor
