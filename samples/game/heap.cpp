// Shows Visor all that the game and its libraries allocate with `new`. The array and nothrow forms
// come here too; over-aligned types do not.
#include <cstdlib>
#include <new>

#include <visor/visor.hpp>

void* operator new(std::size_t size) {
    void* const address = std::malloc(size != 0 ? size : 1);
    if (address == nullptr) throw std::bad_alloc();
    VISOR_ALLOC(address, size);
    return address;
}

void operator delete(void* address) noexcept {
    VISOR_FREE(address);
    std::free(address);
}

void operator delete(void* address, std::size_t) noexcept {
    operator delete(address);
}
