#include "plugin/vulkan_layer/first_copy.hpp"

#include "client/windows.hpp"

namespace visor::layer {

void* function_of_earlier_copy(const char* name) {
    // A name with no folder matches the first loaded module that has it.
    const HMODULE first = GetModuleHandleA(VISOR_SONAME);
    const HMODULE own = module_holding(reinterpret_cast<void*>(&function_of_earlier_copy));
    return first != own ? function_in<void*>(first, name) : nullptr;
}

}  // namespace visor::layer
