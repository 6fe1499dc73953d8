#include <cstdlib>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

#include "worker/symbols/symbol_reader.hpp"

namespace visor {

std::string without_parameters(std::string name) {
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    for (std::size_t at = 0; (at = name.find(anonymous, at)) != std::string::npos;) {
        name.erase(at, anonymous.size());
    }
    const std::size_t last = name.rfind(')');
    if (last == std::string::npos || name.find("::", last) != std::string::npos || name.ends_with("operator()"))
        return name;
    int depth = 0;
    for (std::size_t at = last; at > 0; --at) {
        depth += int{name[at] == ')'} - int{name[at] == '('};
        if (depth == 0) return name.substr(0, at);
    }
    return name;
}

std::string function_name(const char* linker_name) {
    std::string name = linker_name;
    // The compiler's copies and cold parts of a function, and the versions of a library's.
    name.resize(std::min(name.size(), name.find_first_of(".@", 1)));
#if __has_include(<cxxabi.h>)
    if (!name.starts_with("_Z")) return name;
    const std::unique_ptr<char, void (*)(void*)> demangled(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                           std::free);
    if (demangled) return without_parameters(demangled.get());
#endif
    return name;
}

}  // namespace visor
