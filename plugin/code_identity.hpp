// Tells whether a function is still the one that it was, without touching memory that may be unmapped.
#pragma once

#include <cstddef>

namespace visor {

// All zero for code that is in no module, such as a closure made by a scripting language.
struct CodeIdentity {
    std::size_t module_name_hash = 0;
    std::size_t module_layout_hash = 0;

    bool operator==(const CodeIdentity&) const = default;
};

CodeIdentity identify(const void* function);

}  // namespace visor
