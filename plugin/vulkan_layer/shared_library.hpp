// A library that is opened at run time, since Visor must load where it is missing. It is never closed.
#pragma once

namespace visor::layer {

// Calls throw std::runtime_error, which names what is missing.
class SharedLibrary {
public:
    explicit SharedLibrary(const char* name);

    template <typename Pointer>
    Pointer find(const char* symbol) const {
        return reinterpret_cast<Pointer>(address_of(symbol));
    }

private:
    void* address_of(const char* symbol) const;

    const char* name_;
    void* handle_;
};

}  // namespace visor::layer
