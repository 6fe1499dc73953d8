// The executable and the libraries of this process.
#pragma once

#include "worker/model/code.hpp"

namespace visor {

#if defined(__aarch64__)
constexpr Module::Machine own_machine = Module::Machine::aarch64;
#else
constexpr Module::Machine own_machine = Module::Machine::x86_64;
#endif

struct LoadedModule {
    Module module;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

// Cheap. It differs from the last when a module has been loaded or unloaded.
std::uint64_t module_version();
std::vector<LoadedModule> loaded_modules();

}  // namespace visor
