#include "plugin/vulkan_layer/shared_library.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace visor::layer {

SharedLibrary::SharedLibrary(const char* name) : name_(name), handle_(dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {
    if (handle_ == nullptr) throw std::runtime_error(std::string(name) + " cannot be loaded");
}

void* SharedLibrary::address_of(const char* symbol) const {
    void* const address = dlsym(handle_, symbol);
    if (address == nullptr) throw std::runtime_error(std::string(name_) + " has no " + symbol);
    return address;
}

}  // namespace visor::layer
