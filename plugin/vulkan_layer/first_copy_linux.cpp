#include "plugin/vulkan_layer/first_copy.hpp"

#include <dlfcn.h>

namespace visor::layer {
namespace {

const void* module_of(const void* address) {
    Dl_info info{};
    return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

}  // namespace

void* function_of_earlier_copy(const char* name) {
    // A name with no folder matches loaded libraries by soname, in order, even those loaded privately.
    void* const first = dlopen(VISOR_SONAME, RTLD_LAZY | RTLD_NOLOAD);
    if (first == nullptr) return nullptr;
    void* const function = dlsym(first, name);
    dlclose(first);  // every copy pins itself
    return module_of(function) != module_of(reinterpret_cast<void*>(module_of)) ? function : nullptr;
}

}  // namespace visor::layer
